// What the panels do to the draft.

import { permitTool, setField } from "../document/edits";
import {
  asList,
  asMap,
  asText,
  connectionsOf,
  findNode,
  graphHolding,
  type DocumentNode,
  type JsonMap,
} from "../document/model";
import type { DraftEditor } from "../editor/draft";

/** Typing in one text or number is one step to undo, and anything else is a step of its own. */
function typingKey(before: unknown, after: unknown, place: string): string | undefined {
  if (typeof after === "string" || typeof after === "number") return place;
  if (typeof after !== "object" || after === null) return undefined;
  const old = (typeof before === "object" && before !== null ? before : {}) as JsonMap;
  const [change, ...others] = Object.entries(after).filter(([key, value]) => value !== old[key]);
  return change && others.length === 0 ? typingKey(old[change[0]], change[1], `${place}/${change[0]}`) : undefined;
}

export function setWorkflowField(editor: DraftEditor, key: string, value: unknown): void {
  editor.edit((document) => setField(document, key, value), typingKey(editor.state.document[key], value, key));
}

/** Choosing a tool that a form offered permits it, as adding it from the picker does. */
export function setNodeField(
  editor: DraftEditor,
  node: DocumentNode,
  key: string,
  value: unknown,
  wasOffered: (tool: string) => boolean,
) {
  const named = (field: unknown) => (key === "input" ? [asMap(field).tool] : key === "tools" ? asList(field) : []);
  const chosen = named(value)
    .map(asText)
    .filter((tool) => wasOffered(tool) && !named(node[key]).includes(tool));
  editor.edit(
    (document) => {
      for (const tool of chosen) permitTool(document, tool);
      if (key === "cases") followRenamedCase(document, node, asList(value));
      setField(findNode(document, node.id) ?? {}, key, value);
    },
    typingKey(node[key], value, `${node.id}/${key}`),
  );
}

function followRenamedCase(document: JsonMap, node: DocumentNode, cases: unknown[]): void {
  const [before, after] = [asList(node.cases), cases].map((list) => list.map((each) => String(asMap(each).route)));
  if (!before || before.length !== after?.length) return;
  const at = before.findIndex((route) => !after.includes(route));
  for (const connection of at < 0 ? [] : connectionsOf(graphHolding(document, node.id) ?? {})) {
    if (connection.from === node.id && String(connection.route) === before[at]) connection.route = after[at];
  }
}

export function setPin(editor: DraftEditor, id: string, pin: JsonMap | undefined): void {
  editor.edit((document) => {
    const pins = asMap(document.pins);
    setField(pins, id, pin);
    setField(document, "pins", Object.keys(pins).length > 0 ? pins : undefined);
  });
}
