// A node's form is its type's JSON Schema, with the names that this workflow and this server have to offer.

import type { NodeType, Tool } from "../api/types";
import { asList, asMap, asText, nodesOf, permittedTools, type DocumentNode, type JsonMap } from "../document/model";
import { mapValues, readSchema, type Schema } from "../forms/schema";
import { formOf } from "../forms/values";
import { sentence } from "../ui/text";
import type { CallChoices } from "./callChoices";
import { HINTS, type Hints } from "./wording";

export interface Offers {
  modelRoles?: string[];
  credentials?: string[];
  /** The input schema of the tool or workflow that the node calls. */
  calledSchema?: JsonMap | null;
}

type Known = Offers & CallChoices & { tool: Tool | undefined };

const NOT_FIELDS = ["id", "type", "label", "body"];
const SELDOM_SET = [
  "timeout",
  "retry",
  "write",
  "outputSchema",
  "history",
  "maxHistory",
  "maxSteps",
  "attachments",
  "onUnknown",
  "excludeInvoker",
];
/** The fields that lead a form, in this order. */
const LEADING = ["workflow", "outcome", "prompt", "input", "items", "signal", "while"];

export interface NodeForm {
  main: [string, Schema][];
  advanced: [string, Schema][];
}

export function nodeForm(document: JsonMap, node: DocumentNode, type: NodeType, known: Known): NodeForm {
  const offered = choices(document, node, known);
  const hinted = (schema: Schema, name: string): Schema => ({
    ...schema,
    properties: schema.properties && mapValues(schema.properties, hinted),
    items: schema.items && hinted(schema.items, ""),
    title: sentence(name),
    ...(HINTS[`${node.type}.${name}`] ?? HINTS[name]),
    ...offered[name],
  });
  const { properties = {} } = readSchema(type.schema);
  if (type.inputShape) properties.input = { ...readSchema(type.inputShape), "x-value": true };
  const usesInput = type.inputShape !== null || `${node.type}.input` in HINTS;
  const rank = (name: string) => (LEADING.includes(name) ? LEADING.indexOf(name) : LEADING.length);
  const fields = Object.entries(mapValues(properties, hinted))
    .filter(([name]) => !NOT_FIELDS.includes(name) && (name !== "input" || usesInput || "input" in node))
    .sort(([a], [b]) => rank(a) - rank(b));
  const isAdvanced = (name: string) => SELDOM_SET.includes(name) || (name === "input" && !usesInput);
  return { main: fields.filter(([name]) => !isAdvanced(name)), advanced: fields.filter(([name]) => isAdvanced(name)) };
}

function choices(document: JsonMap, node: DocumentNode, known: Known): Hints {
  const { tools, workflows, tool, calledSchema } = known;
  const permitted = permittedTools(document);
  const others = tools.names.filter((name) => !permitted.some(({ tool }) => tool === name));
  const names = [...permitted.map(({ id, tool }) => id ?? tool), ...others];
  const isLast = node.type === "end" && nodesOf(document).includes(node);
  return {
    tool: { enum: names, "x-finder": tools.finder, description: tool?.description },
    tools: {
      items: { type: "string", enum: names, "x-finder": tools.finder, "x-value": false },
      "x-unset": "All permitted",
      description: undefined,
    },
    arguments: fieldsOf(calledSchema),
    input: fieldsOf(node.type === "child-workflow" ? calledSchema : isLast ? document.outputSchema : undefined),
    outcome: { "x-choices": asList(document.outcomes).map(asText), examples: [asList(document.outcomes)[0] ?? "ok"] },
    workflow: { enum: workflows.names, "x-finder": workflows.finder },
    role: { "x-choices": known.modelRoles ?? [] },
    auth: { "x-choices": known.credentials ?? [] },
    source: { "x-choices": formOf(node.input) ? [] : Object.keys(asMap(node.input)) },
    write: writeField(document),
  };
}

/** Whether a node's form offers tools or workflows. */
export const offersCalls = ({ type }: DocumentNode) =>
  ["agent-request", "approval", "child-workflow", "tool-call"].includes(type);

/** A schema's structure, for a field that has its own label. */
function fieldsOf(source: unknown): Schema | undefined {
  const { type, properties, required, items, enum: options, "x-others": others } = readSchema(source);
  return type
    ? { type, properties, required, items, enum: options, "x-others": others, "x-mode": undefined }
    : undefined;
}

function writeField(document: JsonMap): Schema {
  const keys = Object.keys(asMap(asMap(document.stateSchema).properties));
  return {
    title: "Write to state",
    description: "Each key's reducer merges the value in. Expressions here can read this step's output.",
    "x-editor": "entries",
    "x-choices": keys,
    "x-others": { "x-value": true, "x-mode": "expr", examples: ["output"] },
  };
}
