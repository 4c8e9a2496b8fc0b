import { useQuery } from "@tanstack/react-query";
import { body, client } from "../api/client";

export const ofRequest = (id: string) => ({ path: { request_id: id } });

export const useCounts = () =>
  useQuery({ queryKey: ["inbox", "counts"], queryFn: () => body(client.GET("/api/v1/inbox/counts")) });

/** It never changes, so it is not among the queries that follow the inbox. */
export const useBackground = (id: string) =>
  useQuery({
    queryKey: ["request-background", id],
    queryFn: () => body(client.GET("/api/v1/inbox/{request_id}/background", { params: ofRequest(id) })),
    staleTime: Infinity,
  });
