import { useId } from "react";
import { useTool } from "../api/callables";
import type { NodeType } from "../api/types";
import { asList, asMap, toolOf, type DocumentNode, type JsonMap } from "../document/model";
import { Field } from "../forms/Field";
import { accessor } from "../forms/known";
import { MapFields } from "../forms/MapFields";
import { NameInput } from "../forms/NameInput";
import type { Schema } from "../forms/schema";
import { formOf } from "../forms/values";
import { Fold } from "../ui/Fold";
import { useCallChoices } from "./callChoices";
import { nodeForm, offersCalls, type Offers } from "./nodeForm";

interface Props {
  document: JsonMap;
  node: DocumentNode;
  type: NodeType | undefined;
  offers?: Offers;
  /** Without this the form is read-only. */
  onChange?: (key: string, value: unknown, wasOffered: (tool: string) => boolean) => void;
  onRename?: (id: string) => void;
}

export function NodeSettings({ document, node, type, offers = {}, onChange, onRename }: Props) {
  const calls = useCallChoices(document, onChange !== undefined && offersCalls(node));
  const idField = useId();
  const tool = useTool(offersCalls(node) ? toolOf(document, node) : "");
  if (!type) return null;
  const { main, advanced } = nodeForm(document, node, type, {
    ...calls,
    ...offers,
    tool,
    calledSchema: tool?.inputSchema ?? offers.calledSchema,
  });
  const required = asList(asMap(type.schema).required);

  function fieldFor([name, schema]: [string, Schema]) {
    const props = {
      label: schema.title ?? name,
      schema,
      path: [name],
      value: node[name],
      required: required.includes(name),
      onChange: (value: unknown) => onChange?.(name, value, calls.wasOffered),
    };
    // The parts of a structured input are the node's main fields, unless one expression computes them all.
    const isSpread =
      name === "input" && type?.inputShape && typeof (node.input ?? {}) === "object" && !formOf(node.input);
    return isSpread || name === "model" ? <MapFields key={name} {...props} /> : <Field key={name} {...props} />;
  }

  const fields = (list: [string, Schema][]) => (
    <fieldset className="stack" disabled={!onChange}>
      {list.map(fieldFor)}
    </fieldset>
  );
  return (
    <>
      <fieldset className="node-names" disabled={!onChange}>
        {fieldFor(["label", { type: "string", title: "Label", examples: [node.id] }])}
        <div className="field">
          <label className="field-label" htmlFor={idField}>
            Id
          </label>
          <NameInput id={idField} name={node.id} onRename={(id) => onRename?.(id)} />
        </div>
      </fieldset>
      {main.length > 0 && fields(main)}
      <Fold className="panel-fold" summary="Advanced" startOpen={advanced.some(([name]) => name in node)}>
        {fields(advanced)}
      </Fold>
      <Fold className="panel-fold" summary="About this node" startOpen>
        <div className="about stack tight">
          {type.description.split("\n\n").map((paragraph) => (
            <WithCode key={paragraph} text={paragraph} />
          ))}
          {node.type !== "end" && (
            <WithCode text={`Later nodes read its output as \`nodes${accessor(node.id)}.output\`.`} />
          )}
        </div>
      </Fold>
    </>
  );
}

function WithCode({ text }: { text: string }) {
  return <p>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>;
}
