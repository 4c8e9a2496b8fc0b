import { Check, CloudOff, FileCode, GitMerge, TriangleAlert } from "lucide-react";
import "../drafts/drafts.css";
import { Spinner } from "../ui/Button";
import { useDraft } from "./session";

const STATES = {
  saved: { text: "Saved", tone: "neutral", Icon: Check },
  saving: { text: "Saving…", tone: "neutral", Icon: Spinner },
  typed: { text: "YAML not applied", tone: "neutral", Icon: FileCode },
  offline: { text: "Not saved, retrying…", tone: "warning", Icon: CloudOff },
  refused: { text: "Not saved", tone: "danger", Icon: TriangleAlert },
  conflict: { text: "Conflict", tone: "warning", Icon: GitMerge },
};

export function SaveState() {
  const { text, tone, Icon } =
    STATES[useDraft(({ status, typed }) => (typed && status === "saved" ? "typed" : status))];
  return (
    <span className="save-state" data-tone={tone} role="status" aria-label="Save state">
      <Icon />
      {text}
    </span>
  );
}
