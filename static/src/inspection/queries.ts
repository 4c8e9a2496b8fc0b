import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../api/client";
import type { Run } from "../api/types";
import { Family } from "./names";

export const ofRun = (run: string) => ({ path: { run_id: run } });

/** What has happened never changes, but it can be large. */
const OF_THE_PAST = { staleTime: Infinity, gcTime: 5000 };

/** Read again if the run is moved to another version. */
export const useRunFamily = (id: string, run: Run | undefined) =>
  useQuery({
    queryKey: ["run-family", id, run?.version],
    async queryFn() {
      const [{ document }, { documents }] = await Promise.all([
        body(client.GET("/api/v1/runs/{run_id}/document", { params: ofRun(id) })),
        body(client.GET("/api/v1/runs/{run_id}/children", { params: ofRun(id) })),
      ]);
      return new Family(document, documents);
    },
    enabled: run !== undefined,
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });

/** However fast the moment changes, one request is under way, and the next is for the latest moment. */
export function useStateAt(run: string, at: number, scope: number) {
  const [asked, ask] = useState({ at, scope });
  const query = useQuery({
    queryKey: ["run-state", run, asked],
    queryFn: () => body(client.GET("/api/v1/runs/{run_id}/state", { params: { ...ofRun(run), query: asked } })),
    placeholderData: keepPreviousData,
    ...OF_THE_PAST,
  });
  const isBehind = asked.at !== at || asked.scope !== scope;
  if (isBehind && !query.isFetching) ask({ at, scope });
  return { query, isStale: isBehind || query.isFetching };
}

export const useChanges = (run: string, at: number) =>
  useQuery({
    queryKey: ["run-changes", run, at],
    queryFn: () => body(client.GET("/api/v1/runs/{run_id}/changes", { params: { ...ofRun(run), query: { at } } })),
    ...OF_THE_PAST,
  });

export const usePrompt = (run: string, at: number) =>
  useQuery({
    queryKey: ["run-prompt", run, at],
    queryFn: () => body(client.GET("/api/v1/runs/{run_id}/prompt", { params: { ...ofRun(run), query: { at } } })),
    ...OF_THE_PAST,
  });
