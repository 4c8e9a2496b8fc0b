import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { body, client } from "../api/client";
import { allPages } from "../api/pages";
import type { components } from "../api/schema";
import type { JsonMap } from "../document/model";
import { fetchDraft } from "../drafts/saving";
import { named } from "../versions/queries";

type Schemas = components["schemas"];

export type Case = Schemas["CaseOut"];
export type SavedCase = Schemas["SavedCaseOut"];
export type Result = Omit<Schemas["CaseResultOut"], "actual"> & { actual: Actual | null };
export type Results = Omit<Schemas["CaseResultsOut"], "results"> & { results: Result[] };

export interface Actual extends JsonMap {
  status: "completed" | "failed" | "waiting";
  outcome: string | null;
  output: unknown;
  error: Schemas["ErrorOut"] | null;
  visits: Record<string, number>;
  inputs: Record<string, unknown[]>;
  routes: Record<string, string[]>;
}

/** The draft and its cases. */
export const useSuite = (name: string) =>
  useQuery({
    queryKey: ["tests", name],
    async queryFn() {
      const page = (cursor?: string) =>
        body(client.GET("/api/v1/workflows/{name}/tests", { params: { path: { name }, query: { cursor } } }));
      const [draft, cases] = await Promise.all([fetchDraft(name), allPages(page)]);
      return { draft, cases };
    },
    gcTime: 0,
  });

export function useSuiteRefresh(name: string): () => Promise<void> {
  const queries = useQueryClient();
  return () => queries.invalidateQueries({ queryKey: ["tests", name] });
}

/** Tests reach nothing outside, so they run unasked whenever the draft or a case has changed. */
export const useResults = (name: string, revision: number, cases: Case[], enabled: boolean) =>
  useQuery({
    queryKey: ["test-results", name, revision, cases.map(({ id, updatedAt }) => [id, updatedAt])],
    queryFn: async () => (await body(client.POST("/api/v1/workflows/{name}/tests/results", named(name)))) as Results,
    enabled: enabled && cases.length > 0,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });

export const addCases = (name: string, source: string) =>
  body(client.POST("/api/v1/workflows/{name}/tests", { ...named(name), body: { source } }));

const addressOf = ({ workflow, id }: Case) => ({ params: { path: { name: workflow, case_id: id } } });

export const rewriteCase = (stored: Case, source: string) =>
  body(client.PUT("/api/v1/workflows/{name}/tests/{case_id}", { ...addressOf(stored), body: { source } }));

export const deleteCase = (stored: Case) =>
  client.DELETE("/api/v1/workflows/{name}/tests/{case_id}", addressOf(stored));

export const fetchTestFile = (name: string) =>
  body(client.GET("/api/v1/workflows/{name}/tests/source", { ...named(name), parseAs: "text" }));
