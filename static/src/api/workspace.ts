// A tab stays in the workspace that it was opened in, whatever other tabs switch to.

const KEY = "flowyard_workspace";
const YEAR_SECONDS = 365 * 24 * 3600;

const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
const beforeReload = arrival?.type === "navigate" ? null : sessionStorage.getItem(KEY);

export const WORKSPACE =
  beforeReload ?? document.querySelector<HTMLMetaElement>("meta[name=flowyard-workspace]")?.content ?? "";

let preferred = WORKSPACE;

/** Plain links, downloads and new tabs go by the cookie, so it follows the tab that is in use. */
function prefer(): void {
  document.cookie = `${KEY}=${preferred}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  if (preferred) sessionStorage.setItem(KEY, preferred);
  else sessionStorage.removeItem(KEY);
}

export function keepWorkspace(): void {
  prefer();
  for (const event of ["focus", "pointerdown"]) addEventListener(event, prefer, true);
  addEventListener("pageshow", () => (preferred = WORKSPACE));
}

/** With no name, the server chooses one. */
export function switchWorkspace(name = "", path = "/"): void {
  preferred = name;
  prefer();
  location.assign(path);
}
