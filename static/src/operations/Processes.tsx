import { Cpu, Timer } from "lucide-react";
import { Section } from "../shell/Section";
import { Ago } from "../ui/Ago";
import { Badge, type Tone } from "../ui/Notice";
import { count, sentence } from "../ui/text";
import type { Operations, Process } from "./types";

const TONES: Record<Process["state"], Tone> = {
  starting: "neutral",
  working: "success",
  full: "warning",
  stalled: "danger",
  lost: "danger",
};
const STALLS = { worker: "Alive, but not reading the queue", scheduler: "Alive, but not finishing its rounds" };

export function Processes({ operations: { workers, schedulers, server } }: { operations: Operations }) {
  const atWork = `${count(workers, "worker")} and ${count(schedulers, "scheduler")} at work.`;
  return (
    <Section title="Workers and schedulers" lead={server ? atWork : `${atWork} Only the operator sees each one.`}>
      {!!server?.processes.length && (
        <ul className="listing operations-processes">
          {server.processes.map((process) => (
            <ProcessRow key={process.id} process={process} />
          ))}
        </ul>
      )}
    </Section>
  );
}

function ProcessRow({ process }: { process: Process }) {
  const { role, host, pid, version, state, startedAt, runs, capacity } = process;
  const Icon = role === "worker" ? Cpu : Timer;
  return (
    <li>
      <Icon className="faint" />
      <div className="grow">
        <p className="truncate">
          <strong>{sentence(role)}</strong> on {host}
        </p>
        <p className="faint">
          Process {pid} · Version {version} · Started <Ago at={startedAt} />
        </p>
      </div>
      <span className="faint spare">
        <Lately process={process} />
      </span>
      <span className="listing-cell end spare">
        {capacity !== null && state !== "lost" && `${runs} of ${count(capacity, "run")}`}
      </span>
      <span className="listing-cell end">
        <Badge tone={TONES[state]}>{sentence(state)}</Badge>
      </span>
    </li>
  );
}

function Lately({ process: { role, state, seenAt, tookRunAt } }: { process: Process }) {
  if (state === "stalled") return STALLS[role];
  if (state === "lost") return `Silent since ${new Date(seenAt).toLocaleTimeString()}`;
  return (
    tookRunAt && (
      <>
        Last took a run <Ago at={tookRunAt} />
      </>
    )
  );
}
