// What the inbox shows is all in its address, so any view can be bookmarked or sent.

import { useParams, useSearchParams } from "wouter";
import { body, client } from "../../api/client";
import { useSearchedPages } from "../../api/pages";
import type { Request } from "../../api/types";
import { KINDS } from "../kinds";

export const VIEWS = { mine: "Mine", groups: "My groups", all: "All", done: "Done" };
export const DEADLINES = { hour: "Due within an hour", day: "Due within a day", week: "Due within a week" };
const HOURS = { hour: 1, day: 24, week: 168 };
export const ORDERS = { oldest: "Oldest first", newest: "Newest first" };
export const NO_FILTERS = { q: "", kind: "", workflow: "", due: "", order: "" };

export type View = keyof typeof VIEWS;
type Changes = Partial<Record<keyof typeof NO_FILTERS | "view" | "request", string>>;

const among = <Choices extends object>(choices: Choices, given: string | null) =>
  given && Object.hasOwn(choices, given) ? (given as keyof Choices) : undefined;

export function useAddress() {
  const [search, setSearch] = useSearchParams();
  const linked = useParams().id;
  const filters = {
    view: among(VIEWS, search.get("view")) ?? "mine",
    q: search.get("q") ?? "",
    kind: among(KINDS, search.get("kind")) satisfies Request["kind"] | undefined,
    workflow: search.get("workflow") ?? undefined,
    due: among(DEADLINES, search.get("due")),
    order: among(ORDERS, search.get("order")),
  };

  function change(changes: Changes, { push = false } = {}) {
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      // Under /inbox/ID, an empty `request` is what closes the linked one.
      if (value || (name === "request" && linked)) next.set(name, value);
      else next.delete(name);
    }
    setSearch(next, { replace: !push });
  }

  return { filters, request: search.get("request") ?? linked ?? "", change };
}

export type Filters = ReturnType<typeof useAddress>["filters"];

export const useRequests = (filters: Filters) =>
  useSearchedPages(["inbox", "list", filters], (cursor) => {
    const { view, due, ...same } = filters;
    const dueBefore = due && new Date(Date.now() + HOURS[due] * 3_600_000).toISOString();
    const which = view === "done" ? { status: view } : { view };
    return body(client.GET("/api/v1/inbox", { params: { query: { ...same, ...which, dueBefore, cursor } } }));
  });
