import { asList, asMap, nodesOf, type JsonMap } from "../document/model";

/** With "turns" each message starts a run. With "signals" one run takes them all. */
export type ChatKind = "turns" | "signals";

export const MESSAGE = "message";

/** Nothing if the workflow is not conversational. */
export function chatKindOf(document: JsonMap): ChatKind | undefined {
  const { properties, required } = asMap(document.inputSchema);
  const field = (name: unknown) => asMap(asMap(properties)[name as string]);
  const needed = asList(required).filter((name) => !("default" in field(name)));
  const listens = nodesOf(document).some(({ type, signal }) => type === "on-trigger" && signal === MESSAGE);
  if (listens && needed.length === 0) return "signals";
  if (field(MESSAGE).type === "string" && needed.every((name) => name === MESSAGE)) return "turns";
}
