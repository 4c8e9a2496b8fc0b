import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useMe } from "../api/catalogue";
import { body, client } from "../api/client";
import { allPages } from "../api/pages";
import type { components } from "../api/schema";

export type Member = components["schemas"]["MemberOut"];
export type Group = components["schemas"]["GroupOut"];
export type Invitation = components["schemas"]["InvitationOut"];

type Cursor = string | undefined;

export const from = (cursor: Cursor) => ({ params: { query: { cursor } } });

const useAll = <Item>(name: string, fetchPage: (cursor: Cursor) => Promise<{ items: Item[]; next: string | null }>) =>
  useQuery({ queryKey: ["access", name], queryFn: () => allPages(fetchPage) });

export const useWorkspaces = () => useAll("workspaces", (at) => body(client.GET("/api/v1/workspaces", from(at))));
export const useMembers = () => useAll("members", (at) => body(client.GET("/api/v1/members", from(at))));
export const useGroups = () => useAll("groups", (at) => body(client.GET("/api/v1/groups", from(at))));
export const useInvitations = () => useAll("invitations", (at) => body(client.GET("/api/v1/invitations", from(at))));

export function useWorkspace() {
  const name = useMe().data?.workspace;
  return useWorkspaces().data?.find((workspace) => workspace.name === name);
}

/** One change can show in every list here, and in the user's own role. */
export function useChange(change: () => Promise<unknown>, onDone?: () => void) {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: change,
    async onSuccess() {
      await queries.invalidateQueries({ queryKey: ["me"] });
      onDone?.();
      void queries.invalidateQueries({ queryKey: ["access"] });
    },
  });
}
