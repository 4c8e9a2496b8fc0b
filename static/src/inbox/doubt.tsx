// A write whose result was never recorded.

import { Check, RotateCw, X } from "lucide-react";
import { useState } from "react";
import type { Request } from "../api/types";
import { asText } from "../document/model";
import { Field } from "../forms/Field";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { AnswerForm, CommentBox } from "./AnswerForm";
import { Call } from "./Call";
import { useBackground } from "./queries";
import { useAnswer } from "./useAnswer";

export function DoubtFacts({ request }: { request: Request }) {
  const sentAt = useBackground(request.id).data?.sentAt ?? [];
  const last = sentAt.at(-1);
  return (
    <dl className="doubt-facts">
      <dt>Known</dt>
      <dd className="prose">
        Flowyard set out to send the call below{sentAt.length > 1 && ` ${sentAt.length} times, last`}
        {last && (
          <>
            {" "}
            <Ago at={last} />
          </>
        )}
        , and has no result for it. <span className="faint">{asText(request.details)}</span>
      </dd>
      <dt>Not known</dt>
      <dd>Whether it arrived and took effect. Look in the other system, then say what you found.</dd>
      <dt>Meanwhile</dt>
      <dd>
        {request.runEnded
          ? "The run has ended, so your answer only goes on record."
          : "This step waits, and the call is not sent again unless you say so."}
      </dd>
    </dl>
  );
}

const DOUBT_CHOICES = {
  done: {
    title: "It went through",
    hint: "Mark it done and go on without sending it again.",
    verb: "Mark done",
    icon: Check,
  },
  retry: {
    title: "It did not go through",
    hint: "Send it again. If it did, it may happen twice.",
    verb: "Send again",
    icon: RotateCw,
  },
  fail: { title: "Give up", hint: "Fail this step, and send nothing more.", verb: "Fail the step", icon: X },
};

const OUTPUT = { description: "What the call would have returned, if later nodes need it." };

export function DoubtChoice({ request }: { request: Request }) {
  const { send, error, stateOf } = useAnswer(request);
  const [decision, setDecision] = useState<keyof typeof DOUBT_CHOICES>();
  const [value, setValue] = useState<unknown>();
  const [text, setText] = useState("");
  const chosen = decision && DOUBT_CHOICES[decision];
  const choices = Object.entries(DOUBT_CHOICES).filter(([name]) => name !== "retry" || !request.runEnded);
  const button = (
    <Button type="submit" look="primary" icon={chosen?.icon} {...(decision ? stateOf(decision) : { disabled: true })}>
      {chosen?.verb ?? "Choose one"}
    </Button>
  );

  function submit() {
    if (decision) send({ decision, value: decision === "done" ? value : undefined, comment: text.trim() || undefined });
  }

  return (
    <AnswerForm error={error} buttons={button} onSubmit={submit}>
      <Call tool={request.tool} value={request.arguments} />
      <div className="choices" role="radiogroup" aria-label="What happened">
        {choices.map(([name, { title, hint }]) => (
          <label key={name}>
            <input type="radio" name="decision" onChange={() => setDecision(name as keyof typeof DOUBT_CHOICES)} />
            <span className="field-label">{title}</span>
            <span className="field-hint">{hint}</span>
          </label>
        ))}
      </div>
      {decision === "done" && <Field label="Output" schema={OUTPUT} value={value} onChange={setValue} />}
      <CommentBox text={text} onChange={setText} />
    </AnswerForm>
  );
}
