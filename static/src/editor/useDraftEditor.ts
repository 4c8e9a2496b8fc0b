import { useEffect, useState } from "react";
import { toast } from "sonner";
import type { Draft } from "../api/types";
import { DraftEditor } from "./draft";

/** Ties a draft's editor to the page: it saves on leaving, and warns if it cannot. */
export function useDraftEditor(latest: Draft): DraftEditor {
  const [editor] = useState(() => new DraftEditor(latest));

  useEffect(() => editor.follow(latest), [editor, latest]);

  useEffect(() => {
    function warn(event: BeforeUnloadEvent) {
      if (editor.state.status === "saved") return;
      editor.stash();
      event.preventDefault();
    }
    editor.open();
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("beforeunload", warn);
      void editor.close().then((saved) => {
        if (saved) return;
        toast.warning(`Your edits to ${editor.state.saved.name} are not saved`, {
          description: "This tab keeps them. Open the workflow again to save them.",
          duration: Infinity,
          closeButton: true,
        });
      });
    };
  }, [editor]);

  return editor;
}
