import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../api/client";
import type { components } from "../api/schema";
import { Button, Spinner } from "../ui/Button";
import { Failure, Notice } from "../ui/Notice";
import { count } from "../ui/text";
import { named } from "../versions/queries";
import { Divergences } from "./Divergences";

type Replaying = ReturnType<typeof useReplay>;

const SIZES = [20, 50, 100];

/** Does nothing without a deployment. */
export function useReplay(deployment: string | undefined, target: components["schemas"]["ReplayIn"]) {
  const [runs, setRuns] = useState(20);
  const wanted = { ...target, runs };
  const query = useQuery({
    queryKey: ["replay", deployment, wanted],
    queryFn: deployment
      ? () => body(client.POST("/api/v1/deployments/{name}/replay", { ...named(deployment), body: wanted }))
      : skipToken,
    staleTime: Infinity,
    gcTime: 0,
  });
  return { query, runs, setRuns, isWanted: !!deployment };
}

export function Replay({ query: { data, error, refetch }, runs, setRuns, isWanted }: Replaying) {
  if (!isWanted) return null;
  const size = data?.runs.length ?? 0;
  return (
    <section className="stack tight replay" aria-label="Replay">
      <div className="row">
        <div className="grow">
          <h3>How real runs would go</h3>
          <p className="field-hint">Replayed with their recorded results. Nothing is called or changed.</p>
        </div>
        <select
          className="input"
          aria-label="Runs to replay"
          value={runs}
          onChange={({ target }) => setRuns(Number(target.value))}
        >
          {SIZES.map((choice) => (
            <option key={choice} value={choice}>
              Last {choice} runs
            </option>
          ))}
        </select>
      </div>
      {error ? (
        <>
          <Failure error={error} />
          <Button onClick={() => void refetch()}>Replay again</Button>
        </>
      ) : !data ? (
        <Notice>Replaying…</Notice>
      ) : size === 0 ? (
        <Notice>There are no runs to replay yet.</Notice>
      ) : data.diverged === 0 ? (
        <Notice tone="success">
          {size === 1 ? "The one run so far" : `The last ${size} runs`} would go the same way on version {data.version}.
        </Notice>
      ) : (
        <Divergences label="Divergences" runs={data.runs} />
      )}
    </section>
  );
}

/** For the dialog's foot, which stays in view while the details may not. */
export function ReplayTally({ query: { data, isFetching, isError } }: Replaying) {
  const [diverged, size] = [data?.diverged ?? 0, data?.runs.length ?? 0];
  const tone = isError || diverged > 0 ? "warning" : size > 0 ? "success" : "neutral";
  return (
    <p className="replay-tally row grow" role="status" aria-label="Replay" data-tone={tone}>
      {isFetching ? (
        <>
          <Spinner /> Replaying runs…
        </>
      ) : isError ? (
        "The replay failed"
      ) : (
        size > 0 && `${diverged} of ${count(size, "run")} would go differently`
      )}
    </p>
  );
}
