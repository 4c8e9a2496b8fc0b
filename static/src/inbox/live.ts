import { useQueryClient, type QueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { listen } from "../api/socket";
import { useCounts } from "./queries";

/** How many requests wait for this user. While it is watched, every list of requests is kept fresh too. */
export function useOpenCount(): number {
  const queries = useQueryClient();
  useEffect(() => {
    // One refresh at a time, or on a busy server each would cancel the last and none would finish.
    let refreshed = Promise.resolve();
    let isQueued = false;
    return listen({
      path: () => "/ws/inbox",
      onFrame() {
        if (isQueued) return;
        isQueued = true;
        refreshed = refreshed.then(() => {
          isQueued = false;
          return refreshRequests(queries);
        });
      },
    });
  }, [queries]);
  return useCounts().data?.mine ?? 0;
}

/** A list that is loading for the first time may have been read before the change, so it starts again too. */
export async function refreshRequests(queries: QueryClient): Promise<void> {
  await queries.cancelQueries({ queryKey: ["inbox"] });
  await queries.invalidateQueries({ queryKey: ["inbox"] });
}
