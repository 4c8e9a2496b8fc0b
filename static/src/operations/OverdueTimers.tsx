import { Link } from "wouter";
import { Section } from "../shell/Section";
import { Ago } from "../ui/Ago";
import type { Operations } from "./types";

export function OverdueTimers({ timers }: { timers: Operations["overdueTimers"] }) {
  if (timers.length === 0) {
    return (
      <Section title="Overdue timers" lead="None. This workspace's sleeps, time-outs and schedules are on time." />
    );
  }
  return (
    <Section title="Overdue timers" lead="The oldest in this workspace. They fire as soon as a scheduler is at work.">
      <ul className="listing">
        {timers.map(({ run, name, deployment, dueAt }) => (
          <li key={run ?? `${deployment}/${name}`}>
            <div className="grow">
              <Link
                className="listing-link truncate"
                href={run ? `/runs/${run}` : `/deployments/${deployment}/triggers`}
              >
                {name}
              </Link>
              <p className="faint">{run ? `Run ${run.slice(0, 8)}` : `Schedule of ${deployment}`}</p>
            </div>
            <span className="faint">
              Due <Ago at={dueAt} />
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
