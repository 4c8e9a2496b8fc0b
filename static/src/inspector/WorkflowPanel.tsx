import { SlidersHorizontal } from "lucide-react";
import { useTools } from "../api/catalogue";
import { asMap, asText, type JsonMap } from "../document/model";
import { Field } from "../forms/Field";
import { MapFields } from "../forms/MapFields";
import type { Schema } from "../forms/schema";
import { Fold } from "../ui/Fold";
import { Panel } from "./Panel";

const texts = (title: string, description: string, example: string): Schema => ({
  title,
  description,
  type: "array",
  items: { type: "string", examples: [example] },
});

const jsonSchema = (title: string, description: string): Schema => ({ title, description, "x-editor": "schema" });

const MAIN: Record<string, Schema> = {
  title: { title: "Title", type: "string" },
  description: { title: "Description", type: "string", "x-editor": "prompt" },
  inputSchema: jsonSchema("Input schema", "JSON Schema for a run's input. The Run form is made from it."),
  outcomes: texts("Outcomes", "The business results that End nodes choose from. By default ok.", "approved"),
};

const ADVANCED: Record<string, Schema> = {
  categories: texts("Categories", "Shown in the list of workflows.", "finance"),
  outputSchema: jsonSchema("Output schema", "A run fails if its output does not match."),
  stateSchema: jsonSchema("State schema", "The keys that nodes may write, each with a default and a reducer."),
  budget: {
    title: "Budget",
    type: "object",
    description: "Past its dollars or tokens a run asks a person for more. Past its steps it fails.",
    properties: {
      usd: { title: "US dollars", type: "number" },
      tokens: { type: "integer" },
      steps: { type: "integer" },
    },
  },
};

const permissionsSchema = (tools: string[]): Schema => ({
  properties: {
    tools: {
      type: "array",
      description: "Nodes and models can call these tools and no others.",
      items: {
        type: "object",
        properties: {
          tool: { type: "string", "x-choices": tools, examples: ["toolset/tool"] },
          id: { title: "Short name", type: "string" },
          consent: { enum: ["inherit", "ask"], default: "inherit" },
          required: { type: "boolean", default: true },
        },
      },
    },
    hosts: texts("Hosts", "Where HTTP requests may go: host or host:port.", "api.example.com"),
  },
});

interface Props {
  document: JsonMap;
  onChange?: (key: string, value: unknown) => void;
  onClose: () => void;
}

export function WorkflowPanel({ document, onChange, onClose }: Props) {
  const tools = useTools().data?.map(({ name }) => name) ?? [];
  const fields = (schemas: Record<string, Schema>) => (
    <fieldset className="stack" disabled={!onChange}>
      {Object.entries(schemas).map(([name, schema]) => (
        <Field
          key={name}
          label={schema.title ?? name}
          schema={schema}
          value={document[name]}
          onChange={(value) => onChange?.(name, value)}
        />
      ))}
    </fieldset>
  );
  return (
    <Panel icon={<SlidersHorizontal />} title="Workflow settings" subtitle={asText(document.name)} onClose={onClose}>
      {fields(MAIN)}
      <Fold className="panel-fold" summary="Permissions" startOpen>
        <fieldset disabled={!onChange}>
          <MapFields
            label="Permissions"
            schema={permissionsSchema(tools)}
            value={asMap(document.permissions)}
            onChange={(value) => onChange?.("permissions", value)}
          />
        </fieldset>
      </Fold>
      <Fold className="panel-fold" summary="Advanced">
        {fields(ADVANCED)}
      </Fold>
    </Panel>
  );
}
