// What the server offers this user: it seldom changes while a page is open.

import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Catalogue } from "../document/routes";
import { body, client } from "./client";
import { allPages } from "./pages";
import type { NodeType, Tool, WorkflowSummary } from "./types";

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

export const useVocabulary = () =>
  useQuery({ queryKey: ["vocabulary"], queryFn: () => body(client.GET("/api/v1/vocabulary")) }).data;

/** The server connects to a toolset when its tools are first asked for, and only then can it check their arguments. */
export const useToolListing = () =>
  useQuery({
    queryKey: ["tool-listing"],
    queryFn: () => body(client.GET("/api/v1/tools", { params: { query: { schemas: false } } })),
    staleTime: 30_000,
  });

const useTools = (enabled: boolean) =>
  useQuery({
    queryKey: ["tools"],
    queryFn: () =>
      allPages((cursor) =>
        body(client.GET("/api/v1/tools", { params: { query: { cursor, limit: 1000, schemas: false } } })),
      ),
    staleTime: 30_000,
    enabled,
  });

export const useWorkflows = (enabled = true) =>
  useQuery({
    queryKey: ["workflows"],
    queryFn: () => allPages((cursor) => body(client.GET("/api/v1/workflows", { params: { query: { cursor } } }))),
    enabled,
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

export interface Callables {
  tools: Tool[];
  workflows: WorkflowSummary[];
}

/** There may be thousands, so this is for where one of them is chosen. */
export function useCallables(enabled = true): Callables {
  const [tools, workflows] = [useTools(enabled).data, useWorkflows(enabled).data];
  return useMemo(
    () => ({ tools: tools ?? [], workflows: workflows?.filter(({ kind }) => kind === "workflow") ?? [] }),
    [tools, workflows],
  );
}

/** To draw a document that is not a draft. Outcomes only refine a few nodes' routes, so nothing waits for them. */
export function useCatalogue(): Catalogue {
  const types = useNodeTypes().data;
  const { tools, workflows } = useCallables();
  return useMemo(() => {
    const called = [...tools, ...workflows.map(({ name, outcomes }) => ({ name: `workflow/${name}`, outcomes }))];
    return { types: types ?? new Map(), outcomes: new Map(called.map(({ name, outcomes }) => [name, outcomes])) };
  }, [types, tools, workflows]);
}
