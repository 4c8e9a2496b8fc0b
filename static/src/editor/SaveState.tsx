import { Check, CloudOff, Download, TriangleAlert } from "lucide-react";
import { useStore } from "zustand";
import { Button, Spinner } from "../ui/Button";
import { download } from "../ui/download";
import type { DraftEditor } from "./draft";

const STATES = {
  saved: { text: "Saved", tone: "neutral", Icon: Check },
  saving: { text: "Saving…", tone: "neutral", Icon: Spinner },
  offline: { text: "Not saved, retrying…", tone: "warning", Icon: CloudOff },
  refused: { text: "Not saved", tone: "danger", Icon: TriangleAlert },
  conflict: { text: "Not saved", tone: "danger", Icon: TriangleAlert },
};

export function SaveState({ editor }: { editor: DraftEditor }) {
  const { text, tone, Icon } = STATES[useStore(editor.store, ({ status }) => status)];
  return (
    <span className="save-state" data-tone={tone} role="status" aria-label="Save state">
      <Icon />
      {text}
    </span>
  );
}

/** Shown when saving has stopped and only the user can say what happens next. */
export function SaveTrouble({ editor }: { editor: DraftEditor }) {
  const { status, reason, saved, document } = useStore(editor.store);
  if (status !== "conflict" && status !== "refused") return null;
  return (
    <div className="save-trouble row" data-tone="warning" role="alert">
      <TriangleAlert />
      <p className="grow">
        <strong>{status === "conflict" ? "This workflow was changed elsewhere." : reason}</strong> Your edits are kept
        here, but not saved.
      </p>
      <Button
        small
        look="quiet"
        icon={Download}
        onClick={() => download(`${saved.name}.json`, JSON.stringify(document, null, 2))}
      >
        Download mine
      </Button>
      <Button small onClick={() => editor.takeTheirs()}>
        Discard mine
      </Button>
      <Button small onClick={() => editor.keepMine()}>
        {status === "conflict" ? "Overwrite with mine" : "Try again"}
      </Button>
    </div>
  );
}
