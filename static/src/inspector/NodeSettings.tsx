import { useCatalogue } from "../api/catalogue";
import type { NodeType } from "../api/types";
import { asMap, type DocumentNode, type JsonMap } from "../document/model";
import { Field } from "../forms/Field";
import { MapFields } from "../forms/MapFields";
import type { Schema } from "../forms/schema";
import { modeOf } from "../forms/values";
import { Fold } from "../ui/Fold";
import { nodeForm } from "./nodeForm";

interface Props {
  document: JsonMap;
  node: DocumentNode;
  type: NodeType;
  /** Without this the form is read-only. */
  onChange?: (key: string, value: unknown) => void;
}

export function NodeSettings({ document, node, type, onChange }: Props) {
  const { main, advanced } = nodeForm(document, node, type, useCatalogue());
  const required = asMap(type.schema).required as string[] | undefined;

  function fieldFor([name, schema]: [string, Schema]) {
    const props = {
      label: schema.title ?? name,
      schema,
      value: node[name],
      required: required?.includes(name),
      onChange: (value: unknown) => onChange?.(name, value),
    };
    // The parts of a structured input are the node's main fields, unless one expression computes them all.
    const isSpread = name === "input" && schema.properties && modeOf(node.input, schema) === "fields";
    return isSpread ? <MapFields key={name} {...props} /> : <Field key={name} {...props} />;
  }

  const fields = (list: [string, Schema][]) => (
    <fieldset className="stack" disabled={!onChange}>
      {list.map(fieldFor)}
    </fieldset>
  );
  return (
    <>
      {fields([["label", { type: "string", title: "Label", examples: [node.id] }], ...main])}
      <Fold className="panel-fold" summary="Advanced" startOpen={advanced.some(([name]) => name in node)}>
        {fields(advanced)}
      </Fold>
      <Fold className="panel-fold" summary="About this node" startOpen>
        <div className="about stack tight">
          {type.description.split("\n\n").map((paragraph) => (
            <WithCode key={paragraph} text={paragraph} />
          ))}
          {node.type !== "end" && (
            <WithCode text={`Later nodes read its output as \`${referenceTo(node.id)}.output\`.`} />
          )}
        </div>
      </Fold>
    </>
  );
}

const referenceTo = (id: string) => (/^[a-z_]\w*$/i.test(id) ? `nodes.${id}` : `nodes['${id}']`);

function WithCode({ text }: { text: string }) {
  return <p>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>;
}
