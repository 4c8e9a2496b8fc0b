import { Braces, ListTree } from "lucide-react";
import { useState } from "react";
import { asMap, type JsonMap } from "../../document/model";
import { Button } from "../../ui/Button";
import type { ControlProps } from "../Control";
import { Yaml } from "../lazy";
import "./builder.css";
import { kindOf, KINDS } from "./kinds";
import { Contents, Details, KindSelect } from "./parts";

/** Makes a JSON Schema without typing one. Keywords that it does not know are kept. */
export function SchemaBuilder(props: ControlProps) {
  const { label, value, path } = props;
  const [asYaml, setAsYaml] = useState(false);
  const isState = props.schema["x-editor"] === "state";
  const schema = value ? asMap(value) : KINDS.group.schema;
  const part = { name: label, schema, path, onChange: change };

  /** A group with no fields says nothing that anyone meant, so it is no schema at all. */
  function change(next: JsonMap) {
    const isBlank = Object.keys(next).every((key) => key === "type") && (next.type ?? "object") === "object";
    props.onChange(isBlank ? undefined : next);
  }

  return (
    <div className="builder stack tight" role="group" aria-label={label}>
      <Button
        look="quiet"
        small
        data-view
        icon={asYaml ? ListTree : Braces}
        aria-label={`Edit ${label} ${asYaml ? "in the builder" : "as YAML"}`}
        onClick={() => setAsYaml(!asYaml)}
      >
        {asYaml ? "Builder" : "YAML"}
      </Button>
      {asYaml ? (
        <Yaml {...props} />
      ) : (
        <>
          {!isState && <KindSelect {...part} without="any" />}
          <Contents {...part} isState={isState} />
          {!isState && kindOf(schema) !== "group" && <Details {...part} />}
        </>
      )}
    </div>
  );
}
