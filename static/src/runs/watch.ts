// The one run that the canvas is showing.

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { create } from "zustand";
import { body, client } from "../api/client";
import { listen } from "../api/socket";
import { refreshRequests } from "../inbox/live";
import type { Frame } from "./events";
import { hasEnded } from "./status";
import { Trace } from "./trace";

/** `whole` is all of the run so far. `trace` is what the canvas shows: the same, unless a page narrows it. */
const watching = (whole: Trace, run?: string) => ({ run, whole, trace: whole, connected: true });

/** Its state is replaced at every frame, so a component that takes all of it follows the trace closely. */
export const useWatch = create(() => watching(new Trace()));

export const useTrace = <T>(select: (trace: Trace) => T): T => useWatch(({ trace }) => select(trace));

export const useWhole = <T>(select: (whole: Trace) => T): T => useWatch(({ whole }) => select(whole));

export const useRun = (id: string | undefined) =>
  useQuery({
    queryKey: ["run", id],
    queryFn: () => body(client.GET("/api/v1/runs/{run_id}", { params: { path: { run_id: id ?? "" } } })),
    enabled: id !== undefined,
  });

/** Follows a run's journal from its start, and from where it broke off whenever the connection is lost. */
export function useWatching(id: string | undefined): void {
  const queries = useQueryClient();
  useEffect(() => {
    if (id === undefined) return;
    const trace = new Trace("queued");
    useWatch.setState(watching(trace, id));
    const stop = listen<Frame>({
      path: () => `/ws/runs/${id}?after=${trace.seq}`,
      onConnection: (connected) => useWatch.setState({ connected }),
      onFrame(frame) {
        trace.take(frame);
        useWatch.setState({ whole: trace });
        if (frame.events?.some(({ type }) => type.startsWith("request."))) {
          void refreshRequests(queries);
        }
        const hasRested = frame.events?.at(-1)?.node === null && trace.status !== "running";
        if (hasRested || frame.events?.some((event) => "usage" in event)) {
          void queries.invalidateQueries({ queryKey: ["run", id] });
        }
        if (hasEnded(trace.status)) stop();
      },
    });
    return () => {
      stop();
      useWatch.setState(watching(new Trace()));
    };
  }, [id, queries]);
}
