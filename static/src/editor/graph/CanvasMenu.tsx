import { ContextMenu } from "radix-ui";
import { useRef, useState, type MouseEvent, type ReactNode } from "react";
import type { Point } from "../../canvas/geometry";
import { focusCanvas } from "../../canvas/viewport";
import type { Action } from "./action";
import type { Desk } from "./desk";
import { Keys } from "./ShortcutSheet";

interface Props {
  desk: Desk;
  actionsAt: (pointer: Point | undefined) => Action[];
  children: ReactNode;
}

/** The menu that a right click opens: for what was clicked, or else for the canvas at that place. */
export function CanvasMenu({ desk, actionsAt, children }: Props) {
  const [pointer, setPointer] = useState<Point>();
  const chosen = useRef<Action["run"]>(undefined);
  const menu = desk.selection.length > 0 ? "selection" : "canvas";
  const groups = Map.groupBy(
    actionsAt(pointer).filter((action) => action.run && action.menu === menu),
    ({ group }) => group,
  );

  function aim(event: MouseEvent) {
    const target = event.target as Element;
    // Text fields, links, dialogs and the floating controls keep the browser's menu.
    if (!target.closest(".react-flow") || target.closest("textarea, a")) {
      event.stopPropagation();
      return;
    }
    const id = target.closest<HTMLElement>(".react-flow__node, .react-flow__edge")?.dataset.id;
    const isByKeyboard = target.matches(".react-flow");
    if (!isByKeyboard && !desk.selection.includes(id ?? "")) desk.select(id ? [id] : []);
    setPointer(isByKeyboard ? undefined : desk.camera.pointAt(event.clientX, event.clientY));
  }

  // Only once the menu has let go of the focus can an action take it.
  function closed(event: Event) {
    event.preventDefault();
    focusCanvas();
    if (chosen.current) chosen.current();
    chosen.current = undefined;
  }

  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger className="contents" asChild>
        <div onContextMenuCapture={aim}>{children}</div>
      </ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu canvas-menu nokey" collisionPadding={8} onCloseAutoFocus={closed}>
          {[...groups].map(([group, actions]) => (
            <ContextMenu.Group key={group}>
              {actions.map(({ title, icon: Icon, keys, run }) => (
                <ContextMenu.Item key={title} className="menu-item row" onSelect={() => (chosen.current = run)}>
                  <Icon />
                  <span className="grow">{title}</span>
                  <Keys shortcut={keys?.[0]} />
                </ContextMenu.Item>
              ))}
            </ContextMenu.Group>
          ))}
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}
