// The tools and workflows that a form offers: their first pages, and a way to find the others.

import { useState } from "react";
import { useTools, useWorkflows } from "../api/callables";
import type { JsonMap } from "../document/model";
import type { Schema } from "../forms/schema";
import { FindButton } from "../search/FindButton";
import type { Wanted } from "../search/offers";

const CALLABLE = { kind: "workflow" } as const;

export interface Choices {
  names: string[];
  finder: Schema["x-finder"];
}

export interface CallChoices {
  /** With workflows as `workflow/NAME`. */
  tools: Choices;
  workflows: Choices;
  /** Whether it was among the tools on offer, or has been found since. */
  wasOffered: (tool: string) => boolean;
}

export function useCallChoices(document: JsonMap, enabled = true): CallChoices {
  const [tools, workflows] = [useTools("", enabled), useWorkflows(CALLABLE, enabled)];
  const [found] = useState(() => new Set<string>());
  const workflowNames = workflows.data?.map(({ name }) => name) ?? [];
  const toolNames = [
    ...(tools.data?.map(({ name }) => name) ?? []),
    ...workflowNames.filter((name) => name !== document.name).map((name) => `workflow/${name}`),
  ];
  const finder = (among: Wanted) => (onPick: (name: string) => void) => (
    <FindButton
      among={among}
      onPick={(name) => {
        found.add(name);
        onPick(name);
      }}
    />
  );
  const hasMore = tools.hasNextPage || workflows.hasNextPage;
  return {
    tools: { names: toolNames, finder: hasMore ? finder({ tools: true, workflows: CALLABLE }) : undefined },
    workflows: { names: workflowNames, finder: workflows.hasNextPage ? finder({ workflows: CALLABLE }) : undefined },
    wasOffered: (tool) => found.has(tool) || toolNames.includes(tool),
  };
}
