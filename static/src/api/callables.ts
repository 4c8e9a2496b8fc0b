// Tools and workflows. There may be thousands, so they are asked for by name, or a page at a time.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { allNodes, asText, toolOf, type JsonMap } from "../document/model";
import type { Catalogue } from "../document/routes";
import { useNodeTypes } from "./catalogue";
import { body, client } from "./client";
import { useSearchedPages } from "./pages";
import type { paths } from "./schema";
import type { WorkflowSummary } from "./types";

const NAMES_AT_ONCE = 50;
const TOOLS_FRESH_MS = 30_000;
/** A draft may call anything, and the server refuses to look for what cannot be a name. */
const WORKFLOW_NAME = /^[a-z\d][\w-]{0,99}$/i;

type ToolQuery = paths["/api/v1/tools"]["get"]["parameters"]["query"];
export type WorkflowQuery = NonNullable<paths["/api/v1/workflows"]["get"]["parameters"]["query"]>;

const fetchTools = (query: ToolQuery) => body(client.GET("/api/v1/tools", { params: { query } }));
const fetchWorkflows = (query: WorkflowQuery) => body(client.GET("/api/v1/workflows", { params: { query } }));

/** Those that the server finds, best first. With no words, all of them by name. */
export const useTools = (q = "", enabled = true) =>
  useSearchedPages(["tools", "found", q], (cursor) => fetchTools({ q, cursor, schemas: false }), {
    enabled,
    staleTime: TOOLS_FRESH_MS,
  });

/** The server connects to a toolset when its tools are first asked for, and only then can it check their arguments. */
export const useToolListing = () => void useTools();

export const useWorkflows = (query: WorkflowQuery = {}, enabled = true) =>
  useSearchedPages(["workflows", "found", query], (cursor) => fetchWorkflows({ ...query, cursor }), { enabled });

/** One tool with its schemas, which for all tools together can be megabytes. */
export const useTool = (name: string) =>
  useQuery({
    queryKey: ["tools", "whole", name],
    queryFn: () => fetchTools({ name: [name] }),
    enabled: name !== "",
    staleTime: TOOLS_FRESH_MS,
  }).data?.items.find((tool) => tool.name === name);

function useNamed<Item>(kind: string, wanted: string[], fetchSome: (names: string[]) => Promise<{ items: Item[] }>) {
  const names = [...new Set(wanted)].sort();
  const batches = Map.groupBy(names, (_, index) => Math.floor(index / NAMES_AT_ONCE));
  return useQuery({
    queryKey: [kind, "named", names],
    queryFn: async () => (await Promise.all([...batches.values()].map(fetchSome))).flatMap(({ items }) => items),
    placeholderData: keepPreviousData,
  }).data;
}

export function useSummaries(names: string[]): Map<string, WorkflowSummary> {
  const possible = names.filter((name) => WORKFLOW_NAME.test(name));
  const found = useNamed("workflows", possible, (name) => fetchWorkflows({ name }));
  return useMemo(() => new Map(found?.map((workflow) => [workflow.name, workflow])), [found]);
}

export function useWorkflowTitles(names: string[]): (name: string) => string {
  const summaries = useSummaries(names);
  return (name) => summaries.get(name)?.title || name;
}

/** To draw documents that are not the draft. Outcomes only refine a few nodes' routes, so nothing waits for them. */
export function useCatalogue(...documents: JsonMap[]): Catalogue {
  const called = documents.flatMap(calledBy);
  const children = called.flatMap((name) => /^workflow\/(.*)/.exec(name)?.[1] ?? []);
  const others = called.filter((name) => !name.startsWith("workflow/"));
  const [types, workflows] = [useNodeTypes().data, useSummaries(children)];
  const tools = useNamed("tools", others, (name) => fetchTools({ name, schemas: false }));
  return useMemo(() => {
    const outcomes = new Map(tools?.map(({ name, outcomes }) => [name, outcomes]));
    for (const [name, workflow] of workflows) outcomes.set(`workflow/${name}`, workflow.outcomes);
    return { types: types ?? new Map(), outcomes };
  }, [types, tools, workflows]);
}

const calledBy = (document: JsonMap) =>
  allNodes(document).flatMap((node) => {
    if (node.type === "child-workflow") return `workflow/${asText(node.workflow)}`;
    return (node.type === "tool-call" && toolOf(document, node)) || [];
  });
