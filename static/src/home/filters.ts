import { useSearchParams } from "wouter";

export interface Filters {
  tab: "active" | "archived" | "recipes";
  q: string;
  category: string;
  sort: "updated" | "name";
}

const UNFILTERED: Filters = { tab: "active", q: "", category: "", sort: "updated" };

/** They are kept in the address, so that going back from a workflow returns to the same list. */
export function useFilters(): [Filters, (change: Partial<Filters>) => void] {
  const [search, setSearch] = useSearchParams();
  const tab = search.get("tab");
  const filters: Filters = {
    tab: tab === "archived" || tab === "recipes" ? tab : "active",
    q: search.get("q") ?? "",
    category: search.get("category") ?? "",
    sort: search.get("sort") === "name" ? "name" : "updated",
  };
  function change(changed: Partial<Filters>) {
    const given = Object.entries({ ...filters, ...changed }).filter(
      ([key, value]) => value !== UNFILTERED[key as keyof Filters],
    );
    setSearch(Object.fromEntries(given), { replace: true });
  }
  return [filters, change];
}
