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

const unwatched = () => ({ trace: new Trace(), connected: true });

/** Its state is replaced at every frame, so a component that takes all of it follows the trace closely. */
export const useWatch = create(unwatched);

export const useTrace = <T>(select: (trace: Trace) => T): T => useWatch(({ trace }) => select(trace));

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
    useWatch.setState({ trace });
    const stop = listen<Frame>({
      path: () => `/ws/runs/${id}?after=${trace.seq}`,
      onConnection: (connected) => useWatch.setState({ connected }),
      onFrame(frame) {
        const before = trace.status;
        trace.take(frame);
        useWatch.setState({ trace });
        if (frame.events?.some(({ type }) => type.startsWith("request."))) {
          void refreshRequests(queries);
        }
        if (trace.status !== before && trace.status !== "running") {
          void queries.invalidateQueries({ queryKey: ["run", id] });
        }
        if (hasEnded(trace.status)) stop();
      },
    });
    return () => {
      stop();
      useWatch.setState(unwatched());
    };
  }, [id, queries]);
}
