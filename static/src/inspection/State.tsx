import { asMap } from "../document/model";
import { Captioned } from "../runs/StepList";
import { ROOT, type Step } from "../runs/steps";
import { Fold } from "../ui/Fold";
import { Badge, Failure } from "../ui/Notice";
import { Data } from "../ui/Data";
import { scopesAround, useJournal } from "./lens";
import { lastChange } from "./moments";
import { useFamily } from "./names";
import { useChanges, useStateAt } from "./queries";

/** The run's state just after an event, and that of the item or child that `step` is within, which has its own. */
export function StateAt({ run, at, step }: { run: string; at: number; step?: Step }) {
  const family = useFamily();
  const own = scopesAround(step).findLast(({ kind }) => kind === "item" || kind === "child");
  const [ofRun, ofOwn] = [family.root.stateSchema, own && family.documentOf(own).stateSchema];
  if (!ofRun && !ofOwn) return <p className="field-hint">This workflow keeps no state.</p>;
  return (
    <>
      {own && ofOwn && <StateOf {...{ run, at }} scope={own.id} caption={`State within ${family.nameOf(own)}`} />}
      {ofRun && <StateOf {...{ run, at }} scope={ROOT} caption="State" />}
    </>
  );
}

function StateOf({ run, at, scope, caption }: { run: string; at: number; scope: number; caption: string }) {
  const whole = useJournal();
  const { query, isStale } = useStateAt(run, scope === ROOT ? lastChange(whole, at) : at, scope);
  if (query.error) return <Failure error={query.error} />;
  return (
    <div className="state-at" aria-busy={isStale}>
      {query.data && <Captioned caption={caption} value={query.data.state} />}
    </div>
  );
}

/** What one event wrote, and what each key held before and after. */
export function StateChange({ run, at }: { run: string; at: number }) {
  const { data, error } = useChanges(run, at);
  const event = useJournal().events[at - 1];
  const writes = asMap(event && "writes" in event && event.writes);
  if (error) return <Failure error={error} />;
  if (!data?.changes.length) return null;
  return (
    <section className="field" aria-label="State change">
      <h4 className="caption">State change</h4>
      {data.changes.map(({ key, reducer, before, after }) => {
        const isMerged = reducer !== "replace" && key in writes;
        const sides = (
          <div className="state-sides">
            <Captioned caption="Before" value={before} />
            <Captioned caption="After" value={after} />
          </div>
        );
        return (
          <div key={key} className="state-change stack tight">
            <p className="row">
              <code className="grow truncate">{key}</code>
              <Badge>{reducer}</Badge>
            </p>
            {isMerged && <Data value={writes[key]} />}
            {isMerged ? <Fold summary="Before and after">{sides}</Fold> : sides}
          </div>
        );
      })}
    </section>
  );
}
