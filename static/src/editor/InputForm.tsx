import type { JsonMap } from "../document/model";
import { Form } from "../forms/Form";
import { readSchema, type Schema } from "../forms/schema";

const ANY_INPUT: Schema = { description: "For a form here, add an input schema under Settings." };

export const inputSchemaOf = ({ inputSchema }: JsonMap) => (inputSchema ? readSchema(inputSchema) : ANY_INPUT);

/** Errs towards yes, which only costs a question. */
export const takesInput = ({ inputSchema, nodes }: JsonMap) =>
  !!inputSchema || /"(expr|template)":"([^"\\]|\\.)*?(?<![.\w])input\b/.test(JSON.stringify(nodes ?? []));

interface Props {
  document: JsonMap;
  value: unknown;
  onChange: (value: unknown) => void;
}

/** What a test run is given. */
export const InputForm = ({ document, ...field }: Props) => (
  <Form label="Input" schema={inputSchemaOf(document)} {...field} />
);
