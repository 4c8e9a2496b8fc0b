import { useQuery } from "@tanstack/react-query";
import { body, client } from "../api/client";

export const LONGEST_QUERY = 200;
const MOST_HITS = 100;
const PREPARING_MS = 3000;

/** What the server finds, best first. It is asked again for as long as matching by meaning is being prepared. */
export function useHits(search: string) {
  const q = search.trim().slice(0, LONGEST_QUERY);
  return useQuery({
    queryKey: ["workflows", "hits", q],
    queryFn: () => body(client.GET("/api/v1/search", { params: { query: { q, limit: MOST_HITS } } })),
    enabled: q !== "",
    refetchInterval: ({ state }) => state.data?.meaning === "preparing" && PREPARING_MS,
  });
}
