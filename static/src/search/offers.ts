import { useMemo, useState } from "react";
import { useTools, useWorkflows, type WorkflowQuery } from "../api/callables";
import type { Tool, WorkflowSummary } from "../api/types";
import { LONGEST_QUERY } from "./hits";

export interface Wanted {
  tools?: boolean;
  workflows?: WorkflowQuery;
}

export interface Callables {
  tools: Tool[];
  workflows: WorkflowSummary[];
}

/** What a chooser needs of the server's search. */
export interface Searching {
  /** The words that were last asked for. */
  words: string;
  ask: (words: string) => void;
  /** The names that they found, best first. Undefined until that is known. */
  hits: string[] | undefined;
  loadMore: () => void;
}

function useJoined<Item extends { name: string }>(first: Item[] | undefined, found: Item[] | undefined): Item[] {
  return useMemo(() => {
    const byName = new Map([...(first ?? []), ...(found ?? [])].map((item) => [item.name, item]));
    return [...byName.values()];
  }, [first, found]);
}

/** The first pages of tools and workflows, which match as the user types, and those that the server then finds. */
export function useOffers({ tools: wantsTools = false, workflows: filter }: Wanted): Callables & Searching {
  const [words, ask] = useState("");
  const q = words.trim().slice(0, LONGEST_QUERY);
  const [firstTools, foundTools] = [useTools("", wantsTools), useTools(q, wantsTools)];
  const [firstWorkflows, foundWorkflows] = [
    useWorkflows(filter, !!filter),
    useWorkflows(q ? { ...filter, q } : filter, !!filter),
  ];
  const found = [foundWorkflows, foundTools].filter(({ isEnabled }) => isEnabled);
  const isKnown = found.every(({ isLoading, isPlaceholderData }) => !isLoading && !isPlaceholderData);
  return {
    tools: useJoined(firstTools.data, foundTools.data),
    workflows: useJoined(firstWorkflows.data, foundWorkflows.data),
    words,
    ask,
    hits: isKnown ? found.flatMap(({ data }) => data?.map(({ name }) => name) ?? []) : undefined,
    loadMore() {
      for (const list of found) if (list.hasNextPage && !list.isFetching) void list.fetchNextPage();
    },
  };
}
