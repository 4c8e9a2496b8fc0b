import { useEffect, useEffectEvent } from "react";
import { Dialog } from "../../ui/Dialog";

const SHORTCUTS = {
  J: "Next request",
  K: "Previous request",
  X: "Select it, to answer several at once",
  A: "Go to Approve, then Enter confirms",
  D: "Go to Decline, then Enter confirms",
  E: "Edit the arguments",
  C: "Write a comment",
  R: "Reassign",
  "/": "Search",
  Esc: "Leave a field, or clear the selection",
  "?": "Show these shortcuts",
};

/** A key with no action goes to the control that names it. No single key decides anything. */
export function useKeys(actions: Partial<Record<string, () => void>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (document.querySelector("[role=dialog], [role=menu]")) return;
    if (target instanceof HTMLElement && target.closest("input:not([type=checkbox]), textarea, select, .cm-editor")) {
      if (key === "Escape") target.blur();
      return;
    }
    const control = (kind: string) => document.querySelector<HTMLElement>(`[data-${kind}-key="${CSS.escape(key)}"]`);
    const [action, pressed, focused] = [actions[key], control("press"), control("focus")];
    if (action ?? pressed ?? focused) event.preventDefault();
    if (action) action();
    else if (pressed) pressed.click();
    else focused?.focus();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

export function Shortcuts({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" description="With several selected, A and D answer them all." onClose={onClose}>
      <ul className="dialog-body stack tight inbox-keys">
        {Object.entries(SHORTCUTS).map(([key, purpose]) => (
          <li key={key} className="row">
            <span className="grow">{purpose}</span>
            <kbd>{key}</kbd>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
