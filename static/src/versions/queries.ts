// Every key here and in deployments/queries.ts starts with RELEASES, so that one call refreshes them all.

import { useQueryClient } from "@tanstack/react-query";
import { body, client } from "../api/client";
import type { components } from "../api/schema";

export type Version = components["schemas"]["VersionOut"];
export type Difference = components["schemas"]["Difference"];
export type Side = number | "draft";

export const RELEASES = "releases";

export const named = (name: string) => ({ params: { path: { name } } });

export function useRefresh(): () => Promise<unknown> {
  const queries = useQueryClient();
  return () => Promise.all([RELEASES, "workflows"].map((key) => queries.invalidateQueries({ queryKey: [key] })));
}

/** Latest first. */
export const fetchVersions = (name: string, cursor?: string) =>
  body(client.GET("/api/v1/workflows/{name}/versions", { params: { path: { name }, query: { cursor } } }));

export const fetchVersion = (name: string, number: number) =>
  body(client.GET("/api/v1/workflows/{name}/versions/{number}", { params: { path: { name, number } } }));

export const fetchDifference = (name: string, before: Side, after: Side) =>
  body(client.GET("/api/v1/workflows/{name}/diff", { params: { path: { name }, query: { before, after } } }));

export const isEmpty = ({ nodes, connections, fields }: Difference) =>
  nodes.length + connections.length + fields.length === 0;

export const sideName = (side: Side) => (side === "draft" ? "the draft" : `version ${side}`);

export function historyLink(workflow: string, sides?: { before?: Side; after: Side }): string {
  const query = Object.entries(sides ?? {}).map(([key, side]) => `${key}=${side}`);
  return `/workflows/${workflow}/versions${sides ? `?${query.join("&")}` : ""}`;
}
