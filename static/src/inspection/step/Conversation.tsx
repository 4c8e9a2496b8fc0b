import { Paperclip, Wrench } from "lucide-react";
import { useState, type ReactNode } from "react";
import { asList, asMap, asText, type JsonMap } from "../../document/model";
import { dotted, spending } from "../../runs/figures";
import { Captioned, ErrorNotice } from "../../runs/StepList";
import type { Step } from "../../runs/steps";
import { useWhole } from "../../runs/watch";
import { Data, Leaf } from "../../ui/Data";
import { Fold } from "../../ui/Fold";
import { Unloaded } from "../../ui/States";
import { count } from "../../ui/text";
import { usePrompt } from "../queries";
import type { Doing } from "./attempts";
import { Picker } from "./Picker";

const SPEAKERS: Partial<Record<string, string>> = { system: "System", user: "User", assistant: "Model" };

/** What the model was sent in one call, by default the last, and what it replied. Text is shown just as it went. */
export function Conversation({ run, step, calls }: { run: string; step: Step; calls: Doing[] }) {
  const [chosen, choose] = useState<number>();
  const at = chosen ?? calls.length - 1;
  const { opened, closed, endedAt } = calls[at] as Doing;
  const query = usePrompt(run, opened.seq);
  const stream = useWhole(() => step.stream);
  const prompt = query.data;
  const said = prompt?.messages.map((message, index) => <Message key={index} message={message} />) ?? [];
  const reply = closed?.type === "call.finished" ? closed : undefined;
  return (
    <section className="stack tight" aria-label="Conversation">
      {calls.length > 1 && <Picker noun="Model call" from={1} count={calls.length} at={at} onChange={choose} />}
      {!prompt && <Unloaded queries={[query]} rows={2} />}
      {prompt && (
        <>
          {prompt.system && <Message message={{ role: "system", content: prompt.system }} />}
          {prompt.historyLength > 0 && (
            <Fold className="said-earlier" summary={count(prompt.historyLength, "earlier message")}>
              <div className="stack tight">{said.slice(0, prompt.historyLength)}</div>
            </Fold>
          )}
          {said.slice(prompt.historyLength)}
          <p className="said-divider caption">
            {dotted(
              "Reply",
              asText(asMap(reply?.result).model),
              reply?.inherited ? "inherited" : spending(reply?.usage),
            )}
          </p>
          {reply && <Message message={asMap(asMap(reply.result).message)} />}
          {closed?.type === "call.failed" && <ErrorNotice error={closed.error} />}
          {!endedAt && <Message message={{ role: "assistant", content: stream || "…" }} />}
          {prompt.tools.length > 0 && <p className="field-hint">Tools on offer: {prompt.tools.join(", ")}</p>}
          <Fold className="panel-fold" summary="This prompt as data">
            <Captioned caption="Prompt" value={prompt} />
          </Fold>
        </>
      )}
    </section>
  );
}

function Message({ message }: { message: JsonMap }) {
  const [role, content] = [asText(message.role), asText(message.content)];
  const speaker = SPEAKERS[role] ?? `${message.isError ? "Error from" : "Result of"} ${asText(message.name)}`;
  return (
    <article className="said" data-role={role} data-error={message.isError || undefined} aria-label={speaker}>
      <h4 className="caption">{speaker}</h4>
      {content && <Leaf value={content} />}
      {asList(message.attachments).map((file, index) => (
        <Beside key={index} icon={<Paperclip />} name={asMap(file).name} />
      ))}
      {asList(message.toolCalls).map((call, index) => (
        <Beside key={index} icon={<Wrench />} name={asMap(call).name}>
          <Data value={asMap(call).arguments} />
        </Beside>
      ))}
    </article>
  );
}

function Beside({ icon, name, children }: { icon: ReactNode; name: unknown; children?: ReactNode }) {
  return (
    <>
      <p className="row">
        {icon}
        <code className="truncate">{asText(name)}</code>
      </p>
      {children}
    </>
  );
}
