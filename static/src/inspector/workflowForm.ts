// The sections of a workflow's own settings.

import type { Schema } from "../forms/schema";
import type { Choices } from "./callChoices";

interface Section {
  name: string;
  fields: Record<string, Schema>;
}

const texts = (title: string, description: string, example: string): Schema => ({
  title,
  description,
  type: "array",
  items: { type: "string", examples: [example] },
});

const builder = (title: string, description: string, editor = "schema"): Schema => ({
  title,
  description,
  "x-editor": editor,
});

const permissions = ({ names, finder }: Choices): Record<string, Schema> => ({
  tools: {
    type: "array",
    description: "Nodes and models can call these tools and no others.",
    items: {
      type: "object",
      required: ["tool"],
      properties: {
        tool: { type: "string", "x-choices": names, "x-finder": finder, examples: ["toolset/tool"] },
        id: { title: "Short name", type: "string" },
        consent: {
          enum: ["inherit", "ask"],
          default: "inherit",
          "x-labels": { inherit: "As the toolset's policy says", ask: "Ask before each call" },
        },
        required: { title: "Must be available", type: "boolean", default: true },
      },
    },
  },
  hosts: texts("Hosts", "Where HTTP requests may go: host or host:port.", "api.example.com"),
  resources: texts("Resources", "The addresses under which std/read_resource may read.", "file:///reports/"),
  grants: {
    type: "array",
    description: "What a person must hold for this workflow to run.",
    items: {
      type: "object",
      required: ["grant"],
      properties: {
        grant: {
          type: "string",
          "x-choices": names.map((tool) => `tool:${tool}`),
          "x-finder": finder && ((onPick) => finder((tool) => onPick(`tool:${tool}`))),
          examples: ["tool:shop/refund"],
        },
        source: {
          title: "Held by",
          enum: ["invoker", "creator"],
          default: "invoker",
          "x-labels": { invoker: "Whoever starts the run", creator: "The creator" },
        },
      },
    },
  },
});

const BUDGET: Record<string, Schema> = {
  usd: { title: "US dollars", type: "number", minimum: 0, examples: ["No limit"] },
  tokens: {
    type: "integer",
    minimum: 1,
    examples: ["No limit"],
    description: "Past its dollars or tokens, a run asks a person for more.",
  },
  steps: { type: "integer", minimum: 1, default: 100_000, description: "Past its steps, a run fails." },
};

export const GENERAL: Record<string, Schema> = {
  title: { title: "Title", type: "string" },
  description: { title: "Description", type: "string", "x-editor": "prompt" },
  inputSchema: builder("Input schema", "What a run is given. The Run form is made from it."),
};

export const sectionsWith = (tools: Choices): Section[] => [
  {
    name: "Outcomes and output",
    fields: {
      outcomes: texts("Outcomes", "The business results that End nodes choose from. By default ok.", "approved"),
      outputSchema: builder("Output schema", "What End nodes must give. A run fails if its output does not match."),
    },
  },
  {
    name: "State",
    fields: { stateSchema: builder("State keys", "What nodes share during a run, by writing to state.", "state") },
  },
  { name: "Permissions", fields: { permissions: { title: "Permissions", properties: permissions(tools) } } },
  { name: "Budget", fields: { budget: { title: "Budget", properties: BUDGET } } },
  { name: "Categories", fields: { categories: texts("Categories", "Shown in the list of workflows.", "Finance") } },
];
