// What the server offers this user: it seldom changes while a page is open.

import { useQuery } from "@tanstack/react-query";
import { body, client } from "./client";
import type { NodeType } from "./types";

export const ROLES = ["viewer", "approver", "editor", "deployer", "admin"] as const;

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
