import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { body, client } from "../../api/client";
import { named, RELEASES, useRefresh } from "../../versions/queries";
import type { Mapping } from "./target";

interface Target {
  workflow: string;
  version: number;
  bindings: Mapping;
  models: Mapping;
}

export const useReview = (name: string, target: Target) =>
  useQuery({
    queryKey: [RELEASES, "review", name, target],
    queryFn: () => body(client.POST("/api/v1/deployments/{name}/review", { ...named(name), body: target })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

/** Given the grants that were shown as needing approval. If more are needed by now, the review is made again. */
export function useDeploy(name: string, target: Target, onDone: () => void) {
  const refresh = useRefresh();
  const queries = useQueryClient();
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: (approval: { approvedGrants: string[]; digest?: string }) =>
      client.PUT("/api/v1/deployments/{name}", { ...named(name), body: { ...target, ...approval } }),
    onSuccess({ data }) {
      queries.setQueryData([RELEASES, "deployment", name], data);
      toast.success(`Deployed version ${target.version} to ${name}`);
      onDone();
      // The overview is where waiting runs are offered the move.
      if (location.pathname + location.search !== `/deployments/${name}`) navigate(`/deployments/${name}`);
    },
    onSettled: () => void refresh(),
  });
}
