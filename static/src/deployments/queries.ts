import { useMutation, useQuery } from "@tanstack/react-query";
import { toast } from "sonner";
import { body, client } from "../api/client";
import { allPages, usePages } from "../api/pages";
import type { components } from "../api/schema";
import { named, RELEASES, useRefresh } from "../versions/queries";

type Schemas = components["schemas"];

export type DeploymentSummary = Schemas["DeploymentOut"];
export type Deployment = Schemas["WholeDeploymentOut"];
export type Grant = Schemas["Grant"] & { needsApproval?: string | null };
export type Obstacle = Schemas["Obstacle"];
export type Review = Schemas["ReviewOut"];
export type Rollout = Schemas["RolloutOut"];

export const REFRESH_MS = 5000;

const fetchDeployments = (query: { workflow?: string; cursor?: string }) =>
  body(client.GET("/api/v1/deployments", { params: { query } }));

/** Of one workflow, or all. */
export const useDeployments = (workflow?: string, enabled = true) =>
  useQuery({
    queryKey: [RELEASES, "deployments", workflow],
    queryFn: () => allPages((cursor) => fetchDeployments({ workflow, cursor })),
    enabled,
  });

export const useDeploymentPages = () =>
  usePages([RELEASES, "deployment-pages"], (cursor) => fetchDeployments({ cursor }));

export const useDeployment = (name: string | undefined) =>
  useQuery({
    queryKey: [RELEASES, "deployment", name],
    queryFn: () => body(client.GET("/api/v1/deployments/{name}", named(name ?? ""))),
    enabled: name !== undefined,
    refetchInterval: ({ state }) => (state.data ? REFRESH_MS : false),
  });

export function useSettingsChange(name: string) {
  return useMutation({
    mutationFn: (settings: Schemas["SettingsIn"]) =>
      client.PATCH("/api/v1/deployments/{name}", { ...named(name), body: settings }),
    onSuccess: useRefresh(),
  });
}

/** To a rollout, by default the one before the current one. */
export function useRollback(name: string) {
  const refresh = useRefresh();
  return useMutation({
    mutationFn: (rollout?: number) =>
      body(client.POST("/api/v1/deployments/{name}/rollback", { ...named(name), body: { rollout } })),
    async onSuccess({ version }) {
      await refresh();
      toast.success(`Rolled back to version ${version}`, { description: "Runs under way keep their version." });
    },
    onError: (error) => toast.error("Not rolled back", { description: error.message }),
  });
}
