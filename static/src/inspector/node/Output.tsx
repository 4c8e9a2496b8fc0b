import { ChevronLeft, ChevronRight, Pencil, Pin, PinOff, Play } from "lucide-react";
import { useState } from "react";
import { useMayEdit } from "../../api/catalogue";
import type { Run } from "../../api/types";
import { asList, asMap, type DocumentNode, type JsonMap } from "../../document/model";
import { useDraft } from "../../editor/session";
import { formOf } from "../../forms/values";
import { RunRequests } from "../../inbox/RunRequests";
import type { StepError } from "../../runs/events";
import { STEP_STATES, type StepStatus } from "../../runs/status";
import { ErrorNotice } from "../../runs/StepList";
import { useWatch } from "../../runs/watch";
import { Button, IconButton } from "../../ui/Button";
import { Badge } from "../../ui/Notice";
import { Empty } from "../../ui/States";
import { DataView, LookSwitch, type Look } from "../data/DataView";
import { Missed } from "./Missed";
import { blankOf, PinEditor, pinnedStep, usePinning } from "./pinning";
import type { Facts } from "./useFacts";

export interface OutputProps {
  node: DocumentNode;
  facts: Facts;
  run: Run | undefined;
  ownsRun: boolean;
  step: number | undefined;
  onStep: (step: number) => void;
}

interface Result {
  id?: number;
  status: StepStatus;
  route?: unknown;
  output?: unknown;
  error?: StepError | null;
  stream?: string;
}

/** What the node gave in the run on show or in the last test run, or else what it is pinned to. */
export function Output({ node, facts, run, ownsRun, step, onStep }: OutputProps) {
  const { trace } = useWatch();
  const pin = useDraft(({ document, saved }) => {
    const written = asMap(document.pins)[node.id];
    return asMap(written).unlessModel && !saved.pinned.includes(node.id) ? undefined : (written as JsonMap | undefined);
  });
  const mayPin = useMayEdit() && node.type !== "end";
  const setPin = usePinning(node.id);
  const [look, setLook] = useState<Look>("tree");
  const [isEditing, setEditing] = useState(false);
  const [pinAt, setPinAt] = useState<number>();
  // A pinned node that is run on purpose shows what it gave, until the pin is touched again.
  const [pinnedIn, setPinnedIn] = useState<string>();

  const visits = trace.stepsOf(node.id).filter(({ isCall }) => !isCall);
  const showsPin = pin !== undefined && (!ownsRun || pinnedIn === run?.id || !!pin.unlessModel);
  const last = ownsRun ? undefined : facts.data?.last;
  const results: Result[] = showsPin
    ? asList(pin.steps).map((each) => ({ status: "done", route: asMap(each).route, output: plain(asMap(each).output) }))
    : visits.length > 0 || !last
      ? visits
      : [{ ...last, status: last.error ? "failed" : "done" }];
  const wanted = showsPin ? (pinAt ?? -1) : results.findIndex(({ id }) => id !== undefined && id === step);
  const at = wanted >= 0 && wanted < results.length ? wanted : results.length - 1;
  const result = results[at];
  const goTo = (index: number) => (showsPin ? setPinAt(index) : onStep(results[index]?.id ?? 0));

  function pinSteps(steps: unknown[] | undefined) {
    if (!setPin(steps && { ...(showsPin ? pin : {}), steps })) return;
    setPinnedIn(run?.id);
    setEditing(false);
  }

  /** A node that took several routes in turn, as an agent that asks does, needs them all to get through. */
  const toPin = () => (new Set(results.map(({ route }) => route)).size > 1 ? results : results.slice(at, at + 1));
  const blank = { output: blankOf(facts.types?.byField.write?.output) };
  const written = showsPin ? asList(pin.steps) : result?.status === "done" ? [pinnedStep(result)] : [blank];
  const editedAt = showsPin ? Math.max(at, 0) : 0;
  const state = result && STEP_STATES[result.status];
  return (
    <section className="column" aria-label="Output">
      <div className="panel-bar row">
        <h3 className="grow">Output</h3>
        {!isEditing && <LookSwitch of="output" look={look} onChange={setLook} />}
        {mayPin && !isEditing && (
          <span className="row icons">
            <IconButton small label="Edit output" icon={Pencil} onClick={() => setEditing(true)} />
            {showsPin ? (
              <IconButton small label="Unpin output" icon={PinOff} onClick={() => pinSteps(undefined)} />
            ) : (
              <IconButton
                small
                label="Pin output"
                icon={Pin}
                disabled={result?.status !== "done"}
                onClick={() => pinSteps(toPin().map(pinnedStep))}
              />
            )}
          </span>
        )}
      </div>
      {isEditing ? (
        <PinEditor
          node={node}
          step={asMap(written[editedAt])}
          onSave={(edited) => pinSteps(written.toSpliced(editedAt, 1, edited))}
          onCancel={() => setEditing(false)}
        />
      ) : (
        <>
          {state && (
            <div className="column-part row">
              <Badge tone={showsPin ? "pinned" : state.tone} icon={showsPin ? Pin : state.icon}>
                {showsPin ? "Pinned" : state.name}
              </Badge>
              <span className="caption grow truncate">
                {typeof result.route === "string" && result.route !== "next" && `Route: ${result.route}`}
              </span>
              {results.length > 1 && <Stepper at={at} count={results.length} onChange={goTo} />}
            </div>
          )}
          <div className="column-part notices stack">
            {run && <RunRequests run={run.id} nodes={ownsRun ? undefined : [node.id]} />}
            {ownsRun && <Missed node={node} facts={facts} />}
            {result?.error && <ErrorNotice error={result.error} />}
            {result?.status === "running" && result.stream && <p className="prose">{result.stream}</p>}
          </div>
          {result?.status === "done" && <DataView label="Output data" look={look} value={result.output ?? null} />}
          {!result && !ownsRun && (
            <Empty icon={Play} title="No output yet">
              Run the node to see what it gives{mayPin && ", or edit an output for test runs to use in its place"}.
            </Empty>
          )}
          {pin && (
            <p className="column-foot">
              {pin.unlessModel ? "Until a model is set up, test" : "Test"} runs use the pinned output in place of
              running the node. Deployments never do.
            </p>
          )}
        </>
      )}
    </section>
  );
}

const plain = (output: unknown) => (formOf(output) === "literal" ? asMap(output).literal : output);

function Stepper({ at, count, onChange }: { at: number; count: number; onChange: (index: number) => void }) {
  const arrow = { look: "quiet", small: true } as const;
  return (
    <span className="row icons caption">
      <Button
        {...arrow}
        icon={ChevronLeft}
        aria-label="Earlier visit"
        disabled={at === 0}
        onClick={() => onChange(at - 1)}
      />
      Visit {(at + 1).toLocaleString()} of {count.toLocaleString()}
      <Button
        {...arrow}
        icon={ChevronRight}
        aria-label="Later visit"
        disabled={at === count - 1}
        onClick={() => onChange(at + 1)}
      />
    </span>
  );
}
