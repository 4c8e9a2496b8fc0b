import { useQueryClient, type QueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { listen } from "../api/socket";

/** The number of open requests. While it is watched, every list of requests is kept fresh too. */
export function useOpenCount(): number {
  const queries = useQueryClient();
  const [open, setOpen] = useState(0);
  useEffect(
    () =>
      listen<{ open: number }>({
        path: () => "/ws/inbox",
        onFrame(frame) {
          setOpen(frame.open);
          void refreshRequests(queries);
        },
      }),
    [queries],
  );
  return open;
}

/** A list that is loading for the first time may have been read before the change, so it starts again too. */
export async function refreshRequests(queries: QueryClient): Promise<void> {
  await queries.cancelQueries({ queryKey: ["inbox"] });
  await queries.invalidateQueries({ queryKey: ["inbox"] });
}
