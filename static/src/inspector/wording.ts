// The wording that suits a node's form, which its JSON Schema cannot know.

import type { Schema } from "../forms/schema";

export type Hints = Partial<Record<string, Schema>>;

const CONDITION: Schema = { type: "boolean", "x-mode": "expr", examples: ["input.amount > 100"] };
const DURATION: Schema = { type: "string", examples: ["5m"] };
const PEOPLE: Schema = {
  type: "array",
  items: {
    type: "string",
    examples: ["A user name or a role"],
    "x-choices": ["approver", "editor", "deployer", "admin"],
  },
};

/** By `type.field`, or else by field. */
export const HINTS: Hints = {
  when: CONDITION,
  while: { ...CONDITION, title: "Repeat while", examples: ["not result.done"] },
  "on-trigger.until": { ...CONDITION, examples: ["event.text == 'bye'"] },
  "sleep.until": { type: "string", title: "Or until", examples: ["2030-01-31T09:00:00Z"] },
  items: { type: "array", "x-mode": "expr", examples: ["input.items"] },
  history: { type: "array", "x-mode": "expr", examples: ["state.messages"] },
  attachments: { "x-mode": "expr", examples: ["input.file"] },
  carry: { title: "Next carry", "x-mode": "expr", examples: ["result"] },
  assignees: PEOPLE,
  to: PEOPLE,
  duration: DURATION,
  timeout: DURATION,
  retry: { title: "Retry on failure", "x-switch": { attempts: 3 } },
  backoff: { title: "First wait" },
  prompt: { type: "string", title: "Instructions" },
  role: { title: "Model role" },
  replySchema: { description: "Add fields to have the model reply with data in place of text." },
  source: { title: "Python", description: "Defines main(input). Press Escape, then Tab, to leave the editor." },
  route: { "x-editor": "name", examples: ["A name for the route"] },
  onUnknown: {
    title: "If a write is in doubt",
    "x-labels": { ask: "Ask a person", retry: "Send it again", fail: "Fail the step" },
  },
  onItemError: {
    title: "If an item fails",
    description: undefined,
    "x-labels": { fail: "Fail the map", skip: "Leave the item out", collect: "Give each item's output or error" },
  },
  auth: { title: "Credential" },
  "user-input.schema": { title: "Form", description: "With no fields, the person answers with one text." },
  "await-signal.schema": { title: "Payload schema" },
  title: { type: "string" },
  details: { "x-editor": "prompt" },
  method: { enum: ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"], default: "GET" },
  url: { title: "URL", examples: ["https://api.example.com/orders"] },
  "http.body": { "x-mode": "fields", description: "Fields and lists are sent as JSON." },
  callId: { title: "Call id", description: "Only for a call that an agent handed out." },
  "agent-request.input": { title: "Message", "x-mode": "template", description: "What the model answers." },
  "set.input": { title: "Value", "x-mode": "fields" },
  "code.input": { "x-mode": "expr", examples: ["input"], description: "What main(input) is given." },
  "end.input": { title: "Output", "x-mode": "fields" },
  "loop.input": { title: "First carry" },
  "child-workflow.input": { "x-mode": "fields" },
  "child-workflow.workflow": { description: "Publishing fixes its version." },
  "escalation.input": { title: "Payload" },
};
