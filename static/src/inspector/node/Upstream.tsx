import { CornerDownRight, Database, Info, LogIn, Plus, Variable, type LucideIcon } from "lucide-react";
import { useContext, useMemo, useState, type ReactNode } from "react";
import { useStore } from "zustand";
import { useMayEdit, type NodeTypes } from "../../api/catalogue";
import { Glyph } from "../../canvas/Glyph";
import { allNodes, labelOf, type JsonMap } from "../../document/model";
import { useDraft, useDraftCatalogue } from "../../editor/session";
import { accessor, keysOf, knownAt, type Known } from "../../forms/known";
import { createRoster, RosterContext } from "../../forms/roster";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { Menu, MenuItem } from "../../ui/Menu";
import { Failure } from "../../ui/Notice";
import { DataView, LookSwitch, type Look } from "../data/DataView";
import type { Branch } from "../data/outline";
import { Tree } from "../data/Tree";
import type { Facts } from "./useFacts";

const OPEN_AT_FIRST = 3;
const NO_ROSTER = createRoster();
const COMMON: Record<string, [string, LucideIcon]> = {
  input: ["Workflow input", LogIn],
  state: ["State", Database],
  run: ["Run", Info],
  context: ["Context", Info],
};

/** Everything that the node's expressions can read: types before a run, and values after one. */
export function Upstream({ facts: { types, data, error }, action }: { facts: Facts; action: ReactNode }) {
  const document = useDraft(({ saved }) => saved.document);
  const nodeTypes = useDraftCatalogue().types;
  const mayEdit = useMayEdit();
  const [look, setLook] = useState<Look>("tree");
  const [chosen, choose] = useState<string>();
  const roots = useMemo(() => {
    const names = { shape: types && { kinds: [], keys: types.names, item: null }, value: data?.names };
    return types ? rootsOf(names, types.upstream, document, nodeTypes) : [];
  }, [types, data, document, nodeTypes]);
  const shown = roots.find(({ reference }) => reference === chosen) ?? roots[0];
  return (
    <section className="column" aria-label="Upstream">
      <div className="panel-bar row">
        <h3 className="grow">Upstream</h3>
        <LookSwitch of="upstream data" look={look} onChange={setLook} />
      </div>
      {error && <Failure error={error} />}
      {look === "tree" ? (
        <Tree
          label="Upstream data"
          roots={roots}
          sender={mayEdit ? (reference) => <Sender reference={reference} /> : undefined}
        />
      ) : (
        <>
          <div className="column-part">
            <select
              className="input"
              aria-label="Source"
              value={shown?.reference}
              onChange={({ target }) => choose(target.value)}
            >
              {roots.map(({ name, reference }) => (
                <option key={reference} value={reference}>
                  {name}
                </option>
              ))}
            </select>
          </div>
          {shown?.known.value === undefined ? (
            <p className="empty faint">No data yet</p>
          ) : (
            <DataView label="Upstream data" look={look} value={shown.known.value} />
          )}
        </>
      )}
      <div className="column-foot row">
        <p className="grow">
          {data?.runAt ? (
            <>
              Recorded <Ago at={data.runAt} />.
            </>
          ) : (
            "No values yet."
          )}
          {mayEdit && look === "tree" && <span>Drag a field to use it.</span>}
        </p>
        {action}
      </div>
    </section>
  );
}

function rootsOf(names: Known, upstream: string[], document: JsonMap, types: NodeTypes): Branch[] {
  const nodes = new Map(allNodes(document).map((node) => [node.id, node]));
  const named = (reference: string, [name, Icon]: [string, LucideIcon]): Branch => ({
    name,
    reference,
    known: knownAt(names, reference),
    heading: <Heading mark={<Icon />} name={name} />,
    startOpen: Icon !== Info,
  });
  const steps = upstream.map((id, rank): Branch => {
    const [node, step] = [nodes.get(id), knownAt(knownAt(names, "nodes"), id)];
    const key =
      knownAt(step, "error").value || knownAt(step, "error").shape?.kinds.join() === "object" ? "error" : "output";
    const name = (node ? labelOf(node) : id) + (key === "error" ? " (error)" : "");
    const heading = <Heading mark={<Glyph type={types.get(node?.type ?? "")} small />} name={name} />;
    return {
      name,
      heading,
      reference: `nodes${accessor(id)}.${key}`,
      known: knownAt(step, key),
      startOpen: rank < OPEN_AT_FIRST,
    };
  });
  const locals = keysOf(names)
    .map(String)
    .filter((name) => name !== "nodes" && !(name in COMMON));
  const common = Object.entries(COMMON).filter(([name]) => name !== "state" || keysOf(knownAt(names, name)).length > 0);
  return [...locals.map((name) => named(name, [name, Variable])), ...steps, ...common.map((entry) => named(...entry))];
}

const Heading = ({ mark, name }: { mark: ReactNode; name: string }) => (
  <>
    {mark}
    <span className="truncate">{name}</span>
  </>
);

/** What dragging does, for a keyboard or a touch screen. */
function Sender({ reference }: { reference: string }) {
  const fields = useStore(useContext(RosterContext) ?? NO_ROSTER, (roster) => roster.fields);
  return (
    <Menu trigger={<Button look="quiet" small icon={Plus} aria-label={`Use ${reference} in a field`} />}>
      {fields
        .filter(({ take }) => take)
        .map((field) => (
          <MenuItem key={field.id} icon={CornerDownRight} onSelect={() => field.take?.(reference)}>
            {field.label}
          </MenuItem>
        ))}
    </Menu>
  );
}
