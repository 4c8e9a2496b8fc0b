import { Markdown } from "../chat/Markdown";
import { asText, type DocumentNode } from "../document/model";
import { Highlighted } from "./Highlighted";

/** What a step says: its instructions, code or condition. */
export function Wording({ step, most }: { step: DocumentNode; most?: number }) {
  const text = asText(step.type === "conditional" ? step.condition : step.content).slice(0, most);
  if (!text.trim()) return <p className="faint">Nothing written yet</p>;
  if (step.type === "code") return <Highlighted language={asText(step.language)} text={text} />;
  return step.type === "conditional" ? <p className="prose">{text}</p> : <Markdown text={text} />;
}
