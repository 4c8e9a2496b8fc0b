// What a new node starts with: enough to be valid, where that takes no guess at what the user wants.

import { freeNodeId, permitTool } from "../document/edits";
import type { DocumentNode, JsonMap } from "../document/model";
import { accessor } from "../forms/known";
import { sentence } from "../ui/text";

export interface Choice {
  type: string;
  idStem: string;
  label: string;
  tool?: string;
  workflow?: string;
  /** So that its card has the right routes before the draft is next checked. */
  calledOutcomes?: Record<string, string[]>;
}

export const SHORT_NAMES: Partial<Record<string, string>> = {
  "agent-request": "agent",
  "tool-call": "tool",
  "user-input": "ask",
  "await-signal": "signal",
  "child-workflow": "child",
};

export function newNode(document: JsonMap, id: string, choice: Choice, container?: string): DocumentNode {
  const { type, label, tool, workflow } = choice;
  if (tool) return { id, type, label: sentence(label), input: { tool: permitTool(document, tool) } };
  if (workflow) return { id, type, label, workflow };
  // Or every item's request would look the same.
  if (type === "approval" && container === "map") return { id, type, label, input: { details: { expr: "item" } } };
  return { id, type, label, ...starterFields(type, freeNodeId(document, `${id}_result`)) };
}

/** The input of a node that serves what an agent hands out on a route, if that is what was chosen. */
export function servingInput({ type, tool }: Choice, agent: string, route: string | undefined): JsonMap | undefined {
  const output = `nodes${accessor(agent)}.output`;
  if (route === "tool" && type === "tool-call" && !tool) return { expr: output };
  return route === "ask" && type === "user-input" ? { title: { expr: `${output}.question` } } : undefined;
}

function starterFields(type: string, innerId: string): JsonMap {
  const body = (expr: string) => ({
    start: innerId,
    nodes: [{ id: innerId, type: "end", label: "Result", input: { expr } }],
  });
  switch (type) {
    case "code":
      return { input: { expr: "input" }, source: "def main(input):\n    return input\n" };
    case "http":
      return { input: { method: "GET" } };
    case "sleep":
      return { duration: "1m" };
    case "switch":
      return { cases: [{ route: "first" }] };
    case "map":
      return { body: body("item") };
    case "loop":
      return { maxIterations: 10, body: body("carry") };
    case "on-trigger":
      return { body: body("event") };
    default:
      return {};
  }
}
