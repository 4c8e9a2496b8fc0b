import { GitBranch, History } from "lucide-react";
import { useState } from "react";
import { useMayEdit, useNodeTypes } from "../../api/catalogue";
import type { Run } from "../../api/types";
import { RequestCard } from "../../inbox/RequestCard";
import { useRunRequests } from "../../inbox/RunRequests";
import { headingOf } from "../../inspector/NodePanel";
import { NodeSettings } from "../../inspector/NodeSettings";
import { Panel } from "../../inspector/Panel";
import { dotted, spending } from "../../runs/figures";
import { STEP_STATES } from "../../runs/status";
import { Captioned, ErrorNotice } from "../../runs/StepList";
import type { Step } from "../../runs/steps";
import { Button, IconButton } from "../../ui/Button";
import { Badge } from "../../ui/Notice";
import { Segments } from "../../ui/Segments";
import { MorePages } from "../../ui/States";
import { duration } from "../../ui/text";
import { ForkDialog } from "../actions/ForkDialog";
import { useJournal } from "../lens";
import { writesState } from "../moments";
import { useFamily } from "../names";
import { StateAt, StateChange } from "../State";
import { AttemptList } from "./AttemptList";
import { modelCallsOf } from "./attempts";
import { Conversation } from "./Conversation";
import { Place, ScopeList } from "./Place";
import "./step.css";

interface Props {
  run: Run;
  step: Step;
  onPick: (step: Step | undefined) => void;
  onRewind: (seq: number) => void;
}

type Tab = "conversation" | "details" | "state" | "settings";

export function StepPanel({ run, step, onPick, onRewind }: Props) {
  const [whole, family, mayEdit] = [useJournal(), useFamily(), useMayEdit()];
  const node = family.nodeOf(step);
  const type = useNodeTypes().data?.get(step.isCall ? "tool-call" : node.type);
  const [chosen, setTab] = useState<Tab>("conversation");
  const [isForking, setForking] = useState(false);
  const calls = modelCallsOf(step);
  const tabs = {
    ...(calls.length > 0 && { conversation: "Conversation" }),
    details: "Details",
    state: "State",
    ...(!step.isCall && { settings: "Settings" }),
  };
  const tab = chosen in tabs ? chosen : "details";
  const ending = step.endedAt ? step.events.findLast(({ type }) => type.startsWith("step."))?.seq : undefined;
  const actions = (
    <>
      <IconButton label="Rewind to this step" icon={History} onClick={() => onRewind(ending ?? step.id)} />
      {mayEdit && (
        <Button small icon={GitBranch} onClick={() => setForking(true)}>
          Fork here
        </Button>
      )}
    </>
  );
  return (
    <Panel
      name="Node"
      {...headingOf(node, type)}
      title={family.nameOf(step)}
      bar={<Segments<Tab> label="View" choices={tabs} value={tab} onChange={setTab} />}
      actions={actions}
      onClose={() => onPick(undefined)}
    >
      <Place step={step} onPick={onPick} />
      {tab !== "settings" && <Standing step={step} />}
      {step.status === "asking" && <OpenRequest run={run.id} step={step.id} />}
      {tab === "conversation" && <Conversation key={step.id} run={run.id} step={step} calls={calls} />}
      {tab === "details" && <Details key={step.id} run={run.id} step={step} onPick={onPick} />}
      {tab === "state" && (
        <>
          <p className="faint">{ending ? "As this step left it." : "As it is now."}</p>
          <StateAt run={run.id} at={ending ?? whole.seq} step={step} />
        </>
      )}
      {tab === "settings" && (
        <NodeSettings key={node.id} document={family.documentOf(step.scope)} node={node} type={type} />
      )}
      {isForking && <ForkDialog run={run} step={step} onClose={() => setForking(false)} />}
    </Panel>
  );
}

function OpenRequest({ run, step }: { run: string; step: number }) {
  const requests = useRunRequests(run);
  const request = requests.data?.find((each) => each.step === step);
  return request ? <RequestCard key={request.id} request={request} /> : <MorePages of={requests} />;
}

function Standing({ step }: { step: Step }) {
  const { name, tone, icon } = STEP_STATES[useJournal().statusOfStep(step)];
  const { route, startedAt, endedAt, usage, error } = step;
  return (
    <>
      <div className="step-standing row">
        <Badge tone={tone} icon={icon}>
          {name}
        </Badge>
        {step.inherited && <Badge icon={GitBranch}>Inherited</Badge>}
        {step.edited && <Badge tone="pinned">Edited output</Badge>}
        {step.pinned && <Badge tone="pinned">Pinned output</Badge>}
        <span className="faint" title={`Started ${new Date(startedAt).toLocaleString()}`}>
          {dotted(
            route && route !== "next" && `Route: ${route}`,
            endedAt && duration(startedAt, endedAt),
            spending(usage),
          )}
        </span>
      </div>
      {error && <ErrorNotice error={error} />}
    </>
  );
}

function Details({ run, step, onPick }: { run: string; step: Step; onPick: (step: Step) => void }) {
  return (
    <>
      {step.scopes.length > 0 && <ScopeList step={step} onPick={onPick} />}
      <Captioned caption="Input" value={step.input} />
      {step.status === "done" && <Captioned caption="Output" value={step.output} />}
      {step.events.filter(writesState).map(({ seq }) => (
        <StateChange key={seq} run={run} at={seq} />
      ))}
      <AttemptList step={step} />
    </>
  );
}
