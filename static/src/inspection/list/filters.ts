import { useSearchParams } from "wouter";
import { RUN_STATES, type RunStatus } from "../../runs/status";

const HOUR_MS = 3_600_000;

export const PERIODS = {
  "1h": ["Last hour", 1],
  "24h": ["Last 24 hours", 24],
  "7d": ["Last 7 days", 7 * 24],
  "30d": ["Last 30 days", 30 * 24],
} as const;

const KEYS = ["q", "status", "deployment", "workflow", "outcome", "within", "since", "until"] as const;

/** Each is empty if it is not set. `within` is one of the periods, or "custom" for `since` and `until`. */
export type Filters = Record<(typeof KEYS)[number], string>;

export const UNFILTERED = Object.fromEntries(KEYS.map((key) => [key, ""])) as Filters;

/** They are kept in the address, so that a list can be linked to, and going back from a run returns to it. */
export function useFilters(): [Filters, (change: Partial<Filters>) => void] {
  const [search, setSearch] = useSearchParams();
  const filters = Object.fromEntries(KEYS.map((key) => [key, search.get(key) ?? ""])) as Filters;
  if (!Object.hasOwn(RUN_STATES, filters.status)) filters.status = "";
  if (filters.since || filters.until) filters.within = "custom";
  function change(changed: Partial<Filters>) {
    const given = Object.entries({ ...filters, ...changed }).filter(([, value]) => value);
    setSearch(Object.fromEntries(given), { replace: true });
  }
  return [filters, change];
}

/** As the API takes them, at this moment. */
export function asQuery({ within, ...filters }: Filters) {
  const given = Object.entries(filters).filter(([, value]) => value);
  const query = Object.fromEntries(given) as Partial<typeof filters> & { status?: RunStatus };
  if (!Object.hasOwn(PERIODS, within)) return query;
  const [, hours] = PERIODS[within as keyof typeof PERIODS];
  return { ...query, since: new Date(Date.now() - hours * HOUR_MS).toISOString() };
}
