import { CornerLeftUp } from "lucide-react";
import { useState } from "react";
import { Rows } from "../../inspector/data/Rows";
import "../../inspector/data/data.css";
import { StateMark } from "../../runs/StepList";
import { outwards, type Scope, type Step } from "../../runs/steps";
import { Segments } from "../../ui/Segments";
import { duration, sentence } from "../../ui/text";
import { entryTo, scopesAround, useJournal } from "../lens";
import { countOf, preview, useFamily } from "../names";
import { Picker } from "./Picker";

interface Props {
  step: Step;
  onPick: (step: Step) => void;
}

/** Which item, pass and visit a step belongs to, and the way to any other. */
export function Place({ step, onPick }: Props) {
  const family = useFamily();
  const visits = step.isCall ? [] : step.scope.steps.filter(({ node }) => node === step.node);
  const around = scopesAround(step);
  if (around.length === 0 && visits.length < 2 && !step.agent) return null;
  const upTo = (owner: Step) => (
    <button type="button" className="link row" onClick={() => onPick(owner)}>
      <CornerLeftUp />
      <span className="truncate">{family.nameOf(owner)}</span>
    </button>
  );
  return (
    <nav className="step-place" aria-label="Place in the run">
      {around.map(({ kind, index, owner }, depth) =>
        !owner || kind === "child" ? (
          <div key={depth} className="picker row">
            {owner && upTo(owner)}
          </div>
        ) : (
          <Picker
            key={depth}
            noun={sentence(kind)}
            from={0}
            count={owner.scopes.length}
            at={index}
            onChange={(to) => onPick(twinOf(step, owner, to))}
          >
            {upTo(owner)}
          </Picker>
        ),
      )}
      {step.agent && <div className="picker row">{upTo(step.agent)}</div>}
      {visits.length > 1 && (
        <Picker
          noun="Visit"
          from={1}
          count={visits.length}
          at={visits.indexOf(step)}
          onChange={(to) => onPick(visits[to] ?? step)}
        />
      )}
    </nav>
  );
}

/** The step that stands in another of a container's scopes where this one does in its own, or the nearest to it. */
function twinOf(step: Step, container: Step, index: number): Step {
  const path = [...outwards(step.agent ?? step)].filter(({ id, isCall }) => id > container.id && !isCall).reverse();
  let twin = container;
  for (const [depth, { node, scope }] of path.entries()) {
    const within = twin.scopes[depth === 0 ? index : scope.index] ?? twin.scopes.at(-1);
    twin = (within && entryTo(within, node)) ?? twin;
    if (twin.node !== node) break;
  }
  return twin;
}

/** A container's items or passes, or the workflow that a step called. */
export function ScopeList({ step, onPick }: Props) {
  const [whole, family] = [useJournal(), useFamily()];
  const [only, setOnly] = useState<"all" | "failed">("all");
  const failed = step.scopes.filter(({ status }) => status === "failed");
  const scopes = only === "failed" && failed.length > 0 ? failed : step.scopes;
  const title = countOf(step.scopes) || "Child workflow";
  return (
    <section className="field">
      <div className="row">
        <h4 className="caption grow">{title}</h4>
        {failed.length > 0 && failed.length < step.scopes.length && (
          <Segments
            label="Show"
            choices={{ all: "All", failed: `${failed.length} failed` }}
            value={only}
            onChange={setOnly}
          />
        )}
      </div>
      <Rows
        label={title}
        className="scope-list"
        count={scopes.length}
        rowHeight={30}
        row={(index) => {
          const scope = scopes[index] as Scope;
          return (
            <button type="button" className="row" onClick={() => onPick(entryTo(scope) ?? step)}>
              <StateMark status={whole.statusOfStep(scope)} />
              <strong>{family.nameOf(scope)}</strong>
              <span className="step-note truncate grow">{scope.error?.message ?? preview(scope.input)}</span>
              <span className="step-time">{scope.endedAt && duration(scope.startedAt, scope.endedAt)}</span>
            </button>
          );
        }}
      />
    </section>
  );
}
