import { useState } from "react";
import { Link } from "wouter";
import { Section } from "../shell/Section";
import { Badge } from "../ui/Notice";
import { Segments } from "../ui/Segments";
import type { Operations } from "./types";

const REACHES = { server: "All workspaces", own: "This workspace" };
const FIGURES = [
  { status: "queued", name: "Queued", late: "stalled", meaning: "Ready for a worker" },
  { status: "running", name: "Running", late: "abandoned", meaning: "With a worker now" },
  { status: "waiting", name: "Waiting", late: "overdue", meaning: "For a person, a signal or a timer" },
] as const;

type Reach = keyof typeof REACHES;

export function Queue({ operations: { queue: own, server } }: { operations: Operations }) {
  const [reach, setReach] = useState<Reach>("server");
  const queue = (reach === "server" && server?.queue) || own;
  const choice = server && <Segments<Reach> label="Runs of" choices={REACHES} value={reach} onChange={setReach} />;
  return (
    <Section title="Queue" lead="Runs that have not ended." actions={choice}>
      <ul className="operations-figures">
        {FIGURES.map(({ status, name, late, meaning }) => (
          <li key={status}>
            <Link className="listing-link" href={`/runs?status=${status}`}>
              {name}
            </Link>
            <div className="row">
              <span className="operations-figure">{queue[status].toLocaleString()}</span>
              {queue[late] > 0 && <Badge tone="danger">{`${queue[late].toLocaleString()} ${late}`}</Badge>}
            </div>
            <p className="faint">{meaning}</p>
          </li>
        ))}
      </ul>
    </Section>
  );
}
