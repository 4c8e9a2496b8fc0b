import type { LucideIcon } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { isWithin, matches, type Reach } from "./keys";

/** Declared once, for the palette, the menu, the keyboard and the list of shortcuts. */
export interface Action {
  group: string;
  title: string;
  icon: LucideIcon;
  /** The first is the one shown. */
  keys?: string[];
  /** By default "controls". */
  reach?: Reach;
  /** Nothing while the action is not possible. */
  run: (() => unknown) | false | undefined;
  /** Which context menu offers it. */
  menu?: "selection" | "canvas";
}

/** What the keyboard needs of an action. */
export type Binding = Pick<Action, "keys" | "reach" | "run">;

export const inGroup = (group: string, actions: Omit<Action, "group">[]): Action[] =>
  actions.map((action) => ({ ...action, group }));

export function useShortcuts(bindings: () => Binding[]): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.isComposing || !event.key) return;
    const binding = bindings().find(
      ({ keys, reach = "controls", run }) => run && keys?.some((key) => matches(event, key)) && isWithin(reach),
    );
    // The browser does its own copying of selected text, and its own pasting.
    const isBrowsers = matches(event, "Mod+V") || (matches(event, "Mod+C") && !getSelection()?.isCollapsed);
    if (!binding?.run || isBrowsers) return;
    event.preventDefault();
    binding.run();
  });
  useEffect(() => {
    // On the document, so that a dialog or panel that is closed by a key can claim that key first.
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
}
