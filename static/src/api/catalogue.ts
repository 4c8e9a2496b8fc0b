// What the server offers this user: it seldom changes while a page is open.

import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Catalogue } from "../document/routes";
import { body, client } from "./client";
import { allPages } from "./pages";
import type { NodeType, WorkflowSummary } from "./types";

const ROLES = ["viewer", "approver", "editor", "deployer", "admin"];

export const useMe = () => useQuery({ queryKey: ["me"], queryFn: () => body(client.GET("/api/v1/me")) });

/** False only once it is known, so that controls do not flicker in for most people. */
export function useMayEdit(): boolean {
  const role = useMe().data?.role ?? "editor";
  return ROLES.indexOf(role) >= ROLES.indexOf("editor");
}

export type NodeTypes = ReadonlyMap<string, NodeType>;

export const useNodeTypes = () =>
  useQuery({
    queryKey: ["node-types"],
    queryFn: async (): Promise<NodeTypes> => {
      const { items } = await body(client.GET("/api/v1/node-types"));
      return new Map(items.map((item) => [item.type, item]));
    },
    staleTime: Infinity,
  });

export const useTools = () =>
  useQuery({
    queryKey: ["tools"],
    queryFn: () =>
      allPages((cursor) =>
        body(client.GET("/api/v1/tools", { params: { query: { cursor, limit: 1000, schemas: false } } })),
      ),
    staleTime: 30_000,
  });

export const useWorkflows = () =>
  useQuery({
    queryKey: ["workflows"],
    queryFn: () => allPages((cursor) => body(client.GET("/api/v1/workflows", { params: { query: { cursor } } }))),
  });

/** A few workflows by name, without loading them all. */
export function useSummaries(names: string[]): Map<string, WorkflowSummary> {
  const name = [...new Set(names)].sort();
  const { data } = useQuery({
    queryKey: ["workflows", "named", name],
    queryFn: () => body(client.GET("/api/v1/workflows", { params: { query: { name } } })),
    enabled: name.length > 0,
  });
  return new Map(data?.items.map((workflow) => [workflow.name, workflow]));
}

export function useWorkflowTitles(): (name: string) => string {
  const workflows = useWorkflows().data;
  return (name) => workflows?.find((workflow) => workflow.name === name)?.title || name;
}

/** Tools and workflows only refine the routes of a few nodes, so nothing waits for them. */
export function useCatalogue(): Catalogue {
  const [types, tools, workflows] = [useNodeTypes().data, useTools().data, useWorkflows().data];
  return useMemo(
    () => ({ types: types ?? new Map(), tools: tools ?? [], workflows: workflows ?? [] }),
    [types, tools, workflows],
  );
}
