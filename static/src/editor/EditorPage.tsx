import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { useStore } from "zustand";
import { useNodeTypes } from "../api/catalogue";
import type { Draft, Run } from "../api/types";
import { useRun, useTrace, useWatching } from "../runs/watch";
import { Unloaded } from "../ui/States";
import { fetchDraft } from "./draft";
import "./editor.css";
import { EditorBar } from "./EditorBar";
import { EditorPanel } from "./EditorPanel";
import { Graph } from "./Graph";
import { RunDialog } from "./RunDialog";
import { SaveTrouble } from "./SaveState";
import { Session, SessionContext } from "./session";
import { useDraftEditor } from "./useDraftEditor";

export function EditorPage({ name }: { name: string }) {
  const types = useNodeTypes();
  // Never from the cache: edits must start from the latest revision.
  const draft = useQuery({ queryKey: ["draft", name], queryFn: () => fetchDraft(name), gcTime: 0 });
  if (!draft.data || !types.data) return <Unloaded queries={[draft, types]} />;
  return (
    <ReactFlowProvider>
      <Editor latest={draft.data} />
    </ReactFlowProvider>
  );
}

function Editor({ latest }: { latest: Draft }) {
  const editor = useDraftEditor(latest);
  const { run, wanted, watch } = useRunInAddress();
  const [session] = useState(() => new Session(editor, watch, wanted ? "run" : undefined));
  const epoch = useStore(editor.store, (state) => state.epoch);
  const { view, selection, askingToRun } = useStore(session.attention);
  const lastInput = useTrace((trace) => trace.input);

  function started(run: Run) {
    watch(run);
    session.attend({ askingToRun: false, selection: [], view: "run" });
  }

  return (
    <SessionContext value={session}>
      <EditorBar
        editor={editor}
        view={selection.length > 0 ? undefined : view}
        onView={session.show}
        onRun={() => session.attend({ askingToRun: true })}
      />
      <SaveTrouble editor={editor} />
      <div className="workbench">
        <Graph run={run} />
        <EditorPanel key={epoch} run={run} runIsLoading={wanted && !run} />
      </div>
      {askingToRun && (
        <RunDialog
          editor={editor}
          lastInput={lastInput}
          onStarted={started}
          onClose={() => session.attend({ askingToRun: false })}
        />
      )}
    </SessionContext>
  );
}

/** The run on the canvas is named in the address, so that a reload goes on watching it. */
function useRunInAddress() {
  const queries = useQueryClient();
  const [search, setSearch] = useSearchParams();
  const id = search.get("run") ?? undefined;
  const { data: run, isError } = useRun(id);
  useWatching(run?.id);

  function watch(next: Run | undefined) {
    if (next) queries.setQueryData(["run", next.id], next);
    setSearch(next ? { run: next.id } : {}, { replace: true });
  }

  return { run, wanted: id !== undefined && !isError, watch };
}
