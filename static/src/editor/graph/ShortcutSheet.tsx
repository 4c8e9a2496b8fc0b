import { Dialog } from "../../ui/Dialog";
import type { Action } from "./action";
import { keyNames } from "./keys";

/** What is not an action of its own. */
const GESTURES = [
  { group: "Select and move", title: "Select the next node", keys: ["Arrows"] },
  { group: "Select and move", title: "Add to the selection", keys: ["Mod+Arrows"] },
  { group: "Select and move", title: "Move the selection", keys: ["Shift+Arrows"] },
  { group: "Select and move", title: "Select one more", keys: ["Shift+Click"] },
  { group: "Select and move", title: "Select an area", keys: ["Shift+Drag"] },
  { group: "Select and move", title: "Select nothing", keys: ["Escape"] },
  { group: "View", title: "Zoom at the pointer", keys: ["Mod+Scroll"] },
];

export function Keys({ shortcut }: { shortcut: string | undefined }) {
  if (!shortcut) return null;
  return (
    <span className="keys">
      {keyNames(shortcut).map((name) => (
        <kbd key={name}>{name}</kbd>
      ))}
    </span>
  );
}

export function ShortcutSheet({ actions, onClose }: { actions: Action[]; onClose: () => void }) {
  const groups = Map.groupBy(
    [...actions, ...GESTURES].filter(({ keys }) => keys),
    ({ group }) => group,
  );
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={onClose}>
      <div className="dialog-body shortcut-sheet" tabIndex={0}>
        <div className="shortcuts">
          {[...groups].map(([group, rows]) => (
            <section key={group}>
              <h3 className="caption">{group}</h3>
              {rows.map(({ title, keys }) => (
                <p key={title} className="row">
                  <span className="grow">{title}</span>
                  <Keys shortcut={keys?.[0]} />
                </p>
              ))}
            </section>
          ))}
        </div>
      </div>
    </Dialog>
  );
}
