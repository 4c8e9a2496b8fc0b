import { useEffect } from "react";
import { focusCanvas } from "../../canvas/viewport";
import { NodePicker } from "../NodePicker";
import type { Action } from "./action";
import { ConnectDialog } from "./ConnectDialog";
import type { Desk, Prompt } from "./desk";
import { Finder } from "./Finder";
import { isWithin } from "./keys";
import { Palette } from "./Palette";
import { RenameDialog } from "./RenameDialog";
import { ShortcutSheet } from "./ShortcutSheet";

export function Prompts({ desk, prompt, actions }: { desk: Desk; prompt: Prompt; actions: Action[] }) {
  const shared = { desk, onClose: () => desk.ask(undefined) };
  // Work goes on from the canvas, unless what was chosen has taken the focus.
  useEffect(
    () => () => {
      if (isWithin("controls")) focusCanvas();
    },
    [],
  );
  switch (prompt.kind) {
    case "add":
      return <NodePicker {...shared} spot={prompt.spot} />;
    case "connect": {
      const card = desk.diagram.cards.get(prompt.id);
      return card && <ConnectDialog {...shared} card={card} />;
    }
    case "rename":
      return <RenameDialog {...shared} id={prompt.id} />;
    case "find":
      return <Finder {...shared} />;
    case "palette":
      return <Palette {...shared} actions={actions} />;
    case "shortcuts":
      return <ShortcutSheet actions={actions} onClose={shared.onClose} />;
  }
}
