// Shortcuts are written as "Mod+Shift+Z", where Mod is ⌘ on a Mac and Ctrl elsewhere.

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);
const NAMES: Partial<Record<string, string>> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

const partsOf = (shortcut: string) => shortcut.split(/\+(?=.)/);

export const keyNames = (shortcut: string) => partsOf(shortcut).map((part) => NAMES[part] ?? part);

export function matches(event: KeyboardEvent, shortcut: string): boolean {
  const parts = partsOf(shortcut);
  const wanted = parts.at(-1) ?? "";
  // In other alphabets, letters go by their place on the keyboard.
  const key = /^\P{ASCII}$/u.test(event.key) ? event.code.replace("Key", "") : event.key;
  // Whether a sign or a digit takes Shift depends on the keyboard.
  const shiftAgrees = !/^[A-Z]/.test(wanted) || event.shiftKey === parts.includes("Shift");
  const modAgrees = (event.ctrlKey || event.metaKey) === parts.includes("Mod");
  return key.toLowerCase() === wanted.toLowerCase() && shiftAgrees && modAgrees && !event.altKey;
}

/** How far from the canvas the focus may be for a shortcut to work. Each takes in those before it. */
const REACHES = ["canvas", "controls", "panels", "fields", "dialogs"] as const;
export type Reach = (typeof REACHES)[number];

export const isWithin = (reach: Reach) => REACHES.indexOf(reachOfFocus()) <= REACHES.indexOf(reach);

function reachOfFocus(): Reach {
  const isIn = (selector: string) => !!document.activeElement?.closest(selector);
  if (document.querySelector("[role=menu]") || isIn("[role=dialog]")) return "dialogs";
  if (isIn("input, textarea, select, [contenteditable]")) return "fields";
  if (isIn(".nokey:not(.react-flow *)") || document.querySelector("[inert] .react-flow")) return "panels";
  return isIn("button, a, summary") ? "controls" : "canvas";
}
