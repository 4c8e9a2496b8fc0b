import { RUN_STATES, type RunStatus } from "./status";

export function RunStatusBadge({ status }: { status: RunStatus }) {
  const { name, tone, icon: Icon } = RUN_STATES[status];
  return (
    <span className="badge" data-tone={tone}>
      <Icon className={status === "running" ? "spin" : undefined} />
      {name}
    </span>
  );
}
