import { asList, asMap, asText, toolOf, type DocumentNode, type JsonMap } from "../document/model";
import { count } from "../ui/text";

/** A value as it was written, in brief. */
const written = (value: unknown) => asText(value) || asText(asMap(value).expr) || asText(asMap(value).template);

/** The one fact that tells a node from others of its type. */
export function detailOf(document: JsonMap, node: DocumentNode): string {
  const [input, tools] = [asMap(node.input), asList(node.tools)];
  switch (node.type) {
    case "agent-request":
      return asText(asMap(node.model).role) || (tools.length > 0 ? count(tools.length, "tool") : "");
    case "tool-call":
      return toolOf(document, node).split("/").at(-1) ?? "";
    case "http":
      return written(input.url).replace(/^https?:\/\//, "");
    case "switch":
      return count(asList(node.cases).length, "case");
    case "map":
      return written(node.items);
    case "loop":
      return written(node.while) && `while ${written(node.while)}`;
    default:
      return written(node.outcome ?? node.workflow ?? node.signal ?? node.duration ?? node.to);
  }
}

/** The workflow that a node runs, as a child or as a tool. */
export function childOf(document: JsonMap, node: DocumentNode): string {
  if (node.type === "child-workflow") return asText(node.workflow);
  return (node.type === "tool-call" && /^workflow\/(.+)/.exec(toolOf(document, node))?.[1]) || "";
}
