// A node's form is its type's JSON Schema. What is added here is only what a schema cannot know: the wording that
// suits a form, and the names that this workflow and this server have to offer.

import type { NodeType } from "../api/types";
import { asList, asText, permittedTools, toolOf, type DocumentNode, type JsonMap } from "../document/model";
import type { Catalogue } from "../document/routes";
import { mapValues, readSchema, type Schema } from "../forms/schema";
import { sentence } from "../ui/text";

type Hints = Partial<Record<string, Schema>>;

const CONDITION: Schema = { type: "boolean", "x-mode": "expr", examples: ["input.amount > 100"] };
const NAMES: Schema = { type: "array", items: { type: "string" } };
const DURATION: Schema = { type: "string", examples: ["5m"] };

/** By `type.field`, or else by field. */
const HINTS: Hints = {
  when: CONDITION,
  while: CONDITION,
  "on-trigger.until": CONDITION,
  "sleep.until": { type: "string", examples: ["2030-01-31T09:00:00Z"] },
  items: { "x-mode": "expr", examples: ["input.items"] },
  history: { "x-mode": "expr", examples: ["state.messages"] },
  carry: { "x-mode": "expr", examples: ["result"] },
  assignees: NAMES,
  to: NAMES,
  duration: DURATION,
  timeout: DURATION,
  prompt: { type: "string", title: "Instructions" },
  source: { title: "Python" },
  write: { title: "Write to state", "x-value": true },
  onUnknown: { title: "If a write is in doubt" },
  auth: { title: "Credential" },
  "user-input.schema": { title: "Form" },
  title: { type: "string" },
  details: { type: "string", "x-editor": "prompt" },
  method: { "x-choices": ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"], default: "GET" },
  url: { title: "URL", examples: ["https://api.example.com/orders"] },
  callId: { title: "Call id", description: "Only for a call that an agent handed out." },
  "agent-request.input": { title: "Message", "x-mode": "template", description: "What the model answers." },
  "set.input": { title: "Value", "x-mode": "fields" },
  "code.input": { "x-mode": "expr", examples: ["input"], description: "What main(input) is given." },
  "end.input": { title: "Output", "x-mode": "fields" },
  "loop.input": { title: "First carry" },
  "child-workflow.input": { "x-mode": "fields" },
  "escalation.input": { title: "Payload" },
};

const NOT_FIELDS = ["id", "type", "label"];
const SELDOM_SET = [
  "timeout",
  "retry",
  "write",
  "outputSchema",
  "history",
  "maxHistory",
  "onUnknown",
  "excludeInvoker",
];
/** The fields that lead a form, in this order. */
const LEADING = ["workflow", "outcome", "prompt", "input", "items", "signal", "while"];

export interface NodeForm {
  main: [string, Schema][];
  advanced: [string, Schema][];
}

export function nodeForm(document: JsonMap, node: DocumentNode, type: NodeType, catalogue: Catalogue): NodeForm {
  const hints = { ...HINTS, ...choices(document, node, catalogue) };
  const hinted = (schema: Schema, name: string): Schema => ({
    ...schema,
    properties: schema.properties && mapValues(schema.properties, hinted),
    items: schema.items && hinted(schema.items, ""),
    title: sentence(name),
    ...(hints[`${node.type}.${name}`] ?? hints[name]),
  });
  const { properties = {} } = readSchema(type.schema);
  if (type.inputShape) properties.input = { ...readSchema(type.inputShape), "x-value": true };
  const rank = (name: string) => (LEADING.includes(name) ? LEADING.indexOf(name) : LEADING.length);
  const fields = Object.entries(mapValues(properties, hinted))
    .filter(([name]) => !NOT_FIELDS.includes(name))
    .sort(([a], [b]) => rank(a) - rank(b));
  const usesInput = type.inputShape !== null || `${node.type}.input` in HINTS;
  const isAdvanced = (name: string) => SELDOM_SET.includes(name) || (name === "input" && !usesInput);
  return { main: fields.filter(([name]) => !isAdvanced(name)), advanced: fields.filter(([name]) => isAdvanced(name)) };
}

function choices(document: JsonMap, node: DocumentNode, { tools, workflows }: Catalogue): Hints {
  const permitted = permittedTools(document);
  const names = permitted.map(({ id, tool }) => id ?? tool);
  const others = tools.map(({ name }) => name).filter((name) => !permitted.some(({ tool }) => tool === name));
  const tool = tools.find(({ name }) => name === toolOf(document, node));
  return {
    tool: { enum: [...names, ...others], description: tool?.description },
    tools: { items: { type: "string", enum: names }, "x-unset": "All permitted" },
    arguments: tool && { ...readSchema(tool.inputSchema), title: "Arguments", description: undefined },
    outcome: { "x-choices": asList(document.outcomes).map(asText) },
    workflow: { "x-choices": workflows.map(({ name }) => name).filter((name) => name !== document.name) },
  };
}
