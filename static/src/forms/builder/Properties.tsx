import { Plus, Settings2, X } from "lucide-react";
import { useState } from "react";
import { asList, asMap, withKey, type JsonMap } from "../../document/model";
import { Button } from "../../ui/Button";
import { NameInput } from "../NameInput";
import { inside } from "../roster";
import { useRows } from "../rows";
import { asKind, detailsOf, kindOf, KINDS, reducerField } from "./kinds";
import { Contents, Details, Keyword, KindSelect, type PartProps } from "./parts";

/** The fields of a group, or the keys of the state. */
export function Properties({ schema, path, isState = false, onChange }: PartProps & { isState?: boolean }) {
  const properties = asMap(schema.properties);
  const required = asList(schema.required);
  const rows = useRows(properties);
  const hasAny = Object.keys(properties).length > 0;

  function change(next: JsonMap, names = required) {
    const isEmpty = Object.keys(next).length === 0;
    const base = withKey(schema, "additionalProperties", isEmpty ? undefined : schema.additionalProperties);
    const withFields = withKey(base, "properties", isEmpty ? undefined : next);
    onChange(withKey(withFields, "required", names.length > 0 ? names : undefined));
  }

  function add() {
    const name = rows.add(isState ? "key" : "field");
    change({ ...properties, [name]: asKind({}, "text", isState) }, isState ? required : [...required, name]);
  }

  const others = (name: string) => required.filter((other) => other !== name);
  return (
    <>
      {Object.entries(properties).map(([name, property]) => (
        <Property
          key={rows.idOf(name)}
          name={name}
          schema={asMap(property)}
          path={inside(path, "properties", name)}
          isStateKey={isState}
          isNew={name === rows.added}
          isRequired={required.includes(name)}
          onChange={(next) => change({ ...properties, [name]: next })}
          onRequire={(is) => change(properties, is ? [...required, name] : others(name))}
          onRemove={() => change(withKey(properties, name, undefined), others(name))}
          onRename={(to) =>
            change(
              rows.renamed(name, to),
              required.map((other) => (other === name ? to : other)),
            )
          }
        />
      ))}
      <div className="builder-foot row">
        <Button small icon={Plus} data-adds onClick={add}>
          {isState ? "Add key" : "Add field"}
        </Button>
        {hasAny && !isState && (
          <label className="tick">
            <input
              type="checkbox"
              checked={schema.additionalProperties === false}
              onChange={({ target }) =>
                onChange(withKey(schema, "additionalProperties", target.checked ? false : undefined))
              }
            />
            No other fields
          </label>
        )}
      </div>
    </>
  );
}

interface PropertyProps extends PartProps {
  isNew: boolean;
  isRequired: boolean;
  onRequire: (isRequired: boolean) => void;
  onRename: (name: string) => void;
  onRemove: () => void;
}

function Property({ isNew, isRequired, onRequire, onRename, onRemove, ...part }: PropertyProps) {
  const { name, schema, isStateKey } = part;
  const [showsDetails, setShowsDetails] = useState(false);
  const kind = kindOf(schema);
  const start = { ...detailsOf(schema, kind).default, title: "Starts as" };
  return (
    <div className="builder-field" role="group" aria-label={name}>
      <div className="builder-row">
        <NameInput aria-label="Field name" name={name} autoFocus={isNew} onRename={onRename} />
        <KindSelect {...part} />
        {!isStateKey && (
          <label className="tick">
            <input type="checkbox" checked={isRequired} onChange={({ target }) => onRequire(target.checked)} />
            Required
          </label>
        )}
        <Button
          look="quiet"
          small
          icon={Settings2}
          aria-label={`Details of ${name}`}
          aria-pressed={showsDetails}
          onClick={() => setShowsDetails(!showsDetails)}
        />
        <Button look="quiet" small icon={X} aria-label={`Remove ${name}`} onClick={onRemove} />
      </div>
      <div className="builder-inner stack tight">
        {isStateKey && (
          <div className="builder-details">
            <Keyword {...part} keyword="reducer" field={reducerField(kind)} />
            <Keyword {...part} keyword="default" field={start} whenEmpty={kind ? KINDS[kind].blank : null} />
          </div>
        )}
        {showsDetails && <Details {...part} />}
        <Contents {...part} />
      </div>
    </div>
  );
}
