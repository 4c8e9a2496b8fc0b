import { useSearchParams } from "wouter";

const TABS = ["active", "playbooks", "archived", "recipes", "tools"] as const;

export interface Filters {
  tab: (typeof TABS)[number];
  q: string;
  category: string;
  /** Without one, the best match comes first, or with no search the last edited. */
  sort: "" | "updated" | "name";
}

const UNFILTERED: Filters = { tab: "active", q: "", category: "", sort: "" };

/** They are kept in the address, so that going back from a workflow returns to the same list. */
export function useFilters(): [Filters, (change: Partial<Filters>) => void] {
  const [search, setSearch] = useSearchParams();
  const [tab, sort] = [search.get("tab"), search.get("sort")];
  const filters: Filters = {
    tab: TABS.find((each) => each === tab) ?? "active",
    q: search.get("q") ?? "",
    category: search.get("category") ?? "",
    sort: sort === "name" || sort === "updated" ? sort : "",
  };
  function change(changed: Partial<Filters>) {
    const given = Object.entries({ ...filters, ...changed }).filter(
      ([key, value]) => value !== UNFILTERED[key as keyof Filters],
    );
    setSearch(Object.fromEntries(given), { replace: true });
  }
  return [filters, change];
}

export const listsWorkflows = (tab: Filters["tab"]) => tab !== "recipes" && tab !== "tools";
