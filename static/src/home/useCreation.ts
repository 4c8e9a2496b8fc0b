import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useLocation } from "wouter";
import type { Draft } from "../api/types";

/** Makes a workflow and opens it. */
export function useCreation(create: () => Promise<Draft>) {
  const queries = useQueryClient();
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: create,
    onSuccess({ name }) {
      void queries.invalidateQueries({ queryKey: ["workflows"] });
      navigate(`/workflows/${name}`);
    },
  });
}
