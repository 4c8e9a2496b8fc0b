import { useMutation } from "@tanstack/react-query";
import { ArrowRightToLine } from "lucide-react";
import { toast } from "sonner";
import { body, client } from "../api/client";
import { allPages, usePages } from "../api/pages";
import type { Deployment } from "../deployments/queries";
import { Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { MorePages } from "../ui/States";
import { count } from "../ui/text";
import { useRefresh } from "../versions/queries";
import { Divergences, RunLinks } from "./Divergences";

// Each look replays every run that is listed.
const REFRESH_MS = 60_000;

const pageOf = (name: string, cursor: string | undefined) => ({ params: { path: { name }, query: { cursor } } });

/** Takes no room unless a run waits on an earlier rollout. */
export function WaitingRuns({ deployment: { name, version, updatedAt } }: { deployment: Deployment }) {
  const checks = usePages(
    ["moves", name, updatedAt],
    (cursor) => body(client.GET("/api/v1/deployments/{name}/moves", pageOf(name, cursor))),
    REFRESH_MS,
  );
  const move = useMove(name, version, checks.refetch);
  const runs = checks.data ?? [];
  if (checks.error) return <Notice tone="warning">Waiting runs could not be checked. {checks.error.message}</Notice>;
  if (runs.length === 0) return null;
  const fitting = runs.filter(({ misfit }) => !misfit);
  const misfits = runs.flatMap(({ misfit, ...run }) => (misfit ? [{ ...run, divergences: [misfit] }] : []));
  const offer = (fitting.length > 0 || checks.hasNextPage) && (
    <Button look="primary" icon={ArrowRightToLine} busy={move.isPending} onClick={() => move.mutate()}>
      Move {checks.hasNextPage ? "all that fit" : count(fitting.length, "run")} to v{version}
    </Button>
  );
  const lead = `${checks.hasNextPage ? "Over " : ""}${count(runs.length, "run")} still on an earlier rollout. A run can move if version ${version} would have made the same history, so nothing happens twice.`;
  return (
    <Section title="Waiting runs" lead={lead} actions={offer}>
      <div className="page-section-body stack">
        {fitting.length > 0 && (
          <div className="stack tight" role="group" aria-label="Runs that fit">
            <h3>{count(fitting.length, "run")} can move</h3>
            <RunLinks runs={fitting} />
          </div>
        )}
        {misfits.length > 0 && (
          <div className="stack tight">
            <h3>{count(misfits.length, "run")} cannot, and will finish as started</h3>
            <Divergences label="Runs that do not fit" runs={misfits} />
          </div>
        )}
        <MorePages of={checks} />
      </div>
    </Section>
  );
}

function useMove(name: string, version: number, recheck: () => Promise<unknown>) {
  const refresh = useRefresh();
  return useMutation({
    mutationFn: () =>
      allPages((cursor) =>
        body(client.POST("/api/v1/deployments/{name}/moves", { ...pageOf(name, cursor), body: {} })),
      ),
    onSuccess(runs) {
      const moved = runs.filter((run) => run.moved).length;
      const description = moved < runs.length && `${count(runs.length - moved, "run")} did not fit, and stayed.`;
      if (moved === 0) toast("No run was moved", { description });
      else toast.success(`Moved ${count(moved, "run")} to version ${version}`, { description });
    },
    onError: (error) => toast.error("Not every run was moved", { description: error.message }),
    onSettled: () => Promise.all([refresh(), recheck()]),
  });
}
