// The forms that answer each kind of request.

import { Check, Pencil, RotateCw, Undo2, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Request } from "../api/types";
import type { JsonMap } from "../document/model";
import { Field } from "../forms/Field";
import { Form } from "../forms/Form";
import { readSchema, startingValue } from "../forms/schema";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";
import { Call } from "./Call";
import { useAnswer } from "./useAnswer";

interface Props {
  request: Request;
}

interface FrameProps {
  error: Error | null;
  buttons: ReactNode;
  onSubmit?: () => void;
  children?: ReactNode;
}

function AnswerForm({ error, buttons, onSubmit, children }: FrameProps) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.();
      }}
    >
      {children}
      {error && <Failure error={error} />}
      <div className="request-buttons">{buttons}</div>
    </form>
  );
}

export function Decision({ request }: Props) {
  const { send, error, stateOf } = useAnswer(request);
  const [edited, setEdited] = useState<{ value: unknown }>();
  const [text, setText] = useState("");
  const comment = text.trim() || undefined;

  // Not a submit button, or Enter in one of the arguments would approve.
  function approve(form: HTMLFormElement | null) {
    if (form?.reportValidity())
      send({ decision: "approve", comment, arguments: edited && ((edited.value ?? {}) as JsonMap) });
  }

  const buttons = (
    <>
      <Button icon={X} {...stateOf("decline")} onClick={() => send({ decision: "decline", comment })}>
        Decline
      </Button>
      <Button
        look="primary"
        icon={Check}
        {...stateOf("approve")}
        onClick={(event) => approve(event.currentTarget.form)}
      >
        Approve
      </Button>
    </>
  );
  const toggle = (
    <Button
      small
      look="quiet"
      icon={edited ? Undo2 : Pencil}
      onClick={() => setEdited(edited ? undefined : { value: request.arguments ?? {} })}
    >
      {edited ? "Undo edits" : "Edit"}
    </Button>
  );
  const editor = edited && (
    <Form
      label="Arguments"
      schema={readSchema(request.schema)}
      value={edited.value}
      onChange={(value) => setEdited({ value })}
    />
  );
  return (
    <AnswerForm error={error} buttons={buttons}>
      <Call tool={request.tool} value={request.arguments} action={toggle} editor={editor} />
      <textarea
        className="input"
        rows={1}
        aria-label="Comment"
        placeholder="Add a comment (optional)"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </AnswerForm>
  );
}

export function Reply({ request }: Props) {
  const { send, error, stateOf } = useAnswer(request);
  const schema = readSchema(request.schema);
  const [value, setValue] = useState(() => startingValue(schema));
  const button = (
    <Button type="submit" look="primary" data-enter-submits {...stateOf("submit")}>
      Send answer
    </Button>
  );
  return (
    <AnswerForm error={error} buttons={button} onSubmit={() => send({ decision: "submit", value })}>
      <Form label="Your answer" schema={schema} value={value} onChange={setValue} />
    </AnswerForm>
  );
}

export function Acknowledgement({ request }: Props) {
  const { send, error, stateOf } = useAnswer(request);
  const button = (
    <Button type="submit" {...stateOf("submit")}>
      Dismiss
    </Button>
  );
  return <AnswerForm error={error} buttons={button} onSubmit={() => send({ decision: "submit" })} />;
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

export function DoubtChoice({ request }: Props) {
  const { send, error, stateOf } = useAnswer(request);
  const [decision, setDecision] = useState<keyof typeof DOUBT_CHOICES>();
  const [value, setValue] = useState<unknown>();
  const chosen = decision && DOUBT_CHOICES[decision];
  const button = (
    <Button type="submit" look="primary" icon={chosen?.icon} {...(decision ? stateOf(decision) : { disabled: true })}>
      {chosen?.verb ?? "Choose one"}
    </Button>
  );

  function submit() {
    if (decision) send({ decision, value: decision === "done" ? value : undefined });
  }

  return (
    <AnswerForm error={error} buttons={button} onSubmit={submit}>
      <Call tool={request.tool} value={request.arguments} />
      <div className="choices" role="radiogroup" aria-label="What happened">
        {Object.entries(DOUBT_CHOICES).map(([name, { title, hint }]) => (
          <label key={name}>
            <input type="radio" name="decision" onChange={() => setDecision(name as keyof typeof DOUBT_CHOICES)} />
            <span className="field-label">{title}</span>
            <span className="field-hint">{hint}</span>
          </label>
        ))}
      </div>
      {decision === "done" && <Field label="Output" schema={OUTPUT} value={value} onChange={setValue} />}
    </AnswerForm>
  );
}
