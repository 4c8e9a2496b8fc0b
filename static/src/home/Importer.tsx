import { FileUp, Upload } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { ApiError, body, client } from "../api/client";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { FileDrop, textOf } from "../ui/FileDrop";
import { complain, useCreation } from "./actions";

/** The button and its dialog. A file dropped anywhere on the page, or text pasted there, opens the dialog too. */
export function Importer() {
  const [source, setSource] = useState<string>();
  const take = (files: FileList) => void textOf(files).then(setSource, complain("Not imported"));
  const isDragging = useArrivals(take, setSource);
  return (
    <>
      <Button icon={Upload} onClick={() => setSource("")}>
        Import
      </Button>
      {isDragging && (
        <p className="drop-veil">
          <FileUp /> Drop a YAML or JSON file to import it
        </p>
      )}
      {source !== undefined && <ImportDialog source={source} onChange={setSource} onFiles={take} />}
    </>
  );
}

interface Props {
  source: string;
  onChange: (source: string | undefined) => void;
  onFiles: (files: FileList) => void;
}

function ImportDialog({ source, onChange, onFiles }: Props) {
  const [clashing, setClashing] = useState<string>();
  const renameIfTaken = clashing === source;
  const creation = useCreation(() =>
    body(client.POST("/api/v1/workflows", { body: { source, renameIfTaken } })).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.code === "name-taken")) throw error;
      setClashing(source);
      throw new Error("A workflow has this name already. Import a copy, or replace it by pasting into its YAML view.");
    }),
  );
  return (
    <FormDialog
      title="Import a workflow"
      description="It becomes a draft. Nothing runs."
      verb={renameIfTaken ? "Import a copy" : "Import"}
      wide
      action={creation}
      onClose={() => onChange(undefined)}
    >
      <FileDrop onFiles={onFiles} />
      <textarea
        className="input source"
        required
        wrap="off"
        spellCheck={false}
        aria-label="Source"
        placeholder="Or paste it here"
        value={source}
        onChange={(event) => onChange(event.target.value)}
      />
    </FormDialog>
  );
}

/** Tells whether a file is being dragged over the page. */
function useArrivals(onFiles: (files: FileList) => void, onText: (text: string) => void): boolean {
  const [isDragging, setDragging] = useState(false);
  const arrive = useEffectEvent((event: Event, data: DataTransfer | null) => {
    const isTyping = event.target instanceof Element && event.target.matches("textarea, input:not([type=file])");
    const text = event.type === "paste" && !isTyping ? (data?.getData("text") ?? "") : "";
    setDragging(false);
    if (data?.files.length) onFiles(data.files);
    else if (/\bname["']?\s*:/.test(text)) onText(text);
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function hover(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    }
    addEventListener("dragover", hover, { signal });
    addEventListener("dragleave", ({ relatedTarget }) => relatedTarget ?? setDragging(false), { signal });
    addEventListener("drop", (event) => arrive(event, event.dataTransfer), { signal });
    addEventListener("paste", (event) => arrive(event, event.clipboardData), { signal });
    return () => listening.abort();
  }, []);
  return isDragging;
}
