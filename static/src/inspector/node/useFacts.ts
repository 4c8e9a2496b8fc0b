// What the server knows around one node of the draft: types from the checker, and data from test runs.

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useMayEdit, useVocabulary } from "../../api/catalogue";
import { body, client } from "../../api/client";
import type { Run } from "../../api/types";
import { graphHolding } from "../../document/model";
import { useDraft } from "../../editor/session";
import type { Assistant } from "../../forms/assistant";
import { useTrace } from "../../runs/watch";

// Outputs can be megabytes, so they are neither compared nor kept.
const PASSING = { placeholderData: keepPreviousData, staleTime: Infinity, gcTime: 0, structuralSharing: false };

export type Facts = ReturnType<typeof useFacts>;

/** `step` is one of the node's visits in the run on show. */
export function useFacts(node: string, run: Run | undefined, step: number | undefined) {
  const { name, revision, document } = useDraft(({ saved }) => saved);
  const mayEdit = useMayEdit();
  const status = useTrace((trace) => trace.status);
  const path = { name, node };
  const source = { run: run?.workflow === name ? run.id : undefined, step };

  const vocabulary = useVocabulary();
  const types = useQuery({
    queryKey: ["types-at", name, node, revision],
    queryFn: () => body(client.GET("/api/v1/workflows/{name}/nodes/{node}/types", { params: { path } })),
    ...PASSING,
  }).data;

  // Typing in a field changes none of this, so it does not fetch the data again.
  const { start, connections } = graphHolding(document, node) ?? {};
  const { pins, stateSchema } = document;
  const layout = useMemo(
    () => JSON.stringify([start, connections, pins, stateSchema]),
    [start, connections, pins, stateSchema],
  );
  const { data, dataUpdatedAt, error } = useQuery({
    queryKey: ["node-data", name, node, source, status, layout],
    queryFn: () => body(client.GET("/api/v1/workflows/{name}/nodes/{node}/data", { params: { path, query: source } })),
    ...PASSING,
  });

  const assistant: Assistant = {
    namesIn(field) {
      const own = types?.byField[field] ?? {};
      const values = Object.entries(data?.ownNames ?? {}).filter(([key]) => key in own);
      return {
        shape: { kinds: ["object"], keys: { ...own, ...types?.names }, item: null },
        value: { ...Object.fromEntries(values), ...data?.names },
      };
    },
    functions: vocabulary?.functions ?? [],
    version: `${name} ${node} ${dataUpdatedAt}`,
    hasData: !!data?.run && data.reached,
    preview:
      mayEdit && data
        ? (value, field, signal) =>
            body(
              client.POST("/api/v1/workflows/{name}/nodes/{node}/preview", {
                params: { path },
                body: { ...source, value, field },
                signal,
              }),
            )
        : undefined,
  };
  return { types, data, error, source, assistant, offers: { ...vocabulary, calledSchema: types?.inputSchema } };
}
