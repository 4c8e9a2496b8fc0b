import { useEffect, useState } from "react";
import { toast } from "sonner";
import { listen } from "../api/socket";
import type { Draft } from "../api/types";
import type { Standing } from "../drafts/saving";
import { DraftEditor } from "./draft";
import { downloadUnsaved, Keeper, type Owner } from "./stash";

/** Ties a draft's editor to the page: it follows the server, saves on leaving, and warns if it cannot. */
export function useDraftEditor(draft: Draft, { workspace, username }: Owner): DraftEditor {
  const [editor] = useState(() => new DraftEditor(draft));
  useEffect(() => open(editor, { workspace, username }), [editor, workspace, username]);
  return editor;
}

function open(editor: DraftEditor, owner: Owner): () => void {
  const closing = new AbortController();
  const { signal } = closing;
  const keeper = new Keeper(editor, owner);
  const finished = new Promise((resolve) => signal.addEventListener("abort", resolve)).then(() => finish(editor));
  editor.store.setState({ isOpen: true });
  keeper.keep(finished, signal);

  function warn(event: BeforeUnloadEvent) {
    keeper.write();
    if (editor.state.status !== "saved" || editor.state.isAtRisk) event.preventDefault();
  }
  function lookAgain() {
    keeper.write();
    // Problems and pins also depend on what was set up in the meantime, such as a model.
    void (document.hidden ? editor.save() : editor.saver.refresh());
  }
  addEventListener("beforeunload", warn, { signal });
  addEventListener("pagehide", keeper.write, { signal });
  document.addEventListener("visibilitychange", lookAgain, { signal });
  const stopListening = listen<Standing>({
    path: () => `/ws/drafts/${editor.state.saved.id}`,
    onFrame: (standing) => editor.saver.hear(standing),
  });

  return () => {
    stopListening();
    closing.abort();
    editor.store.setState({ isOpen: false });
    keeper.write();
  };
}

async function finish(editor: DraftEditor): Promise<void> {
  if (await editor.save()) return;
  const { saved, isAtRisk } = editor.state;
  if (location.pathname === `/workflows/${saved.name}`) return;
  const kept = "This browser keeps them. Open the workflow again to save them.";
  toast.warning(`Your edits to ${saved.name} are not saved`, {
    description: isAtRisk ? "They are too large for this browser to keep." : kept,
    action: isAtRisk && { label: "Download", onClick: () => downloadUnsaved(saved.name, editor.state.document) },
    duration: isAtRisk ? Infinity : 10_000,
    closeButton: true,
  });
}
