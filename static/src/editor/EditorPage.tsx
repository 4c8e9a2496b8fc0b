import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useMemo, useState } from "react";
import { useSearchParams } from "wouter";
import { useStore } from "zustand";
import { useCatalogue, useMayEdit, useNodeTypes } from "../api/catalogue";
import type { Draft, Run } from "../api/types";
import { Canvas } from "../canvas/Canvas";
import { drawDiagram } from "../canvas/diagram";
import type { Marks } from "../canvas/elements";
import { useFit } from "../canvas/viewport";
import { cardIds } from "../document/model";
import { RunBar } from "../runs/RunBar";
import { useRun, useTrace, useWatching } from "../runs/watch";
import { Unloaded } from "../ui/States";
import { CanvasTools } from "./CanvasTools";
import { Commands } from "./commands";
import { fetchDraft } from "./draft";
import "./editor.css";
import { EditorBar, type View } from "./EditorBar";
import { EditorPanel } from "./EditorPanel";
import { RunDialog } from "./RunDialog";
import { SaveTrouble } from "./SaveState";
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
  const document = useStore(editor.store, (state) => state.document);
  const saved = useStore(editor.store, (state) => state.saved);
  const epoch = useStore(editor.store, (state) => state.epoch);
  const catalogue = useCatalogue();
  const mayEdit = useMayEdit();
  const commands = useMemo(() => (mayEdit ? new Commands(editor, catalogue) : undefined), [mayEdit, editor, catalogue]);
  const diagram = useMemo(() => drawDiagram(document, catalogue), [document, catalogue]);
  const marks = useMemo(() => marksOf(saved), [saved]);
  const { run, wanted, watch } = useRunInAddress();
  const lastInput = useTrace((trace) => trace.input);
  const [chosen, select] = useState<string>();
  const [view, setView] = useState<View | undefined>(wanted ? "run" : undefined);
  const [askingToRun, setAskingToRun] = useState(false);
  const selected = diagram.cards.has(chosen ?? "") ? chosen : undefined;
  const shown = selected ? undefined : view;
  const fit = useFit();

  function show(next: View | undefined) {
    select(undefined);
    setView(next);
  }

  function started(run: Run) {
    setAskingToRun(false);
    watch(run);
    show("run");
    fit();
  }

  return (
    <>
      <EditorBar editor={editor} view={shown} onView={show} onRun={() => setAskingToRun(true)} />
      <SaveTrouble editor={editor} />
      <div className="workbench">
        <Canvas diagram={diagram} marks={marks} selected={selected} onSelect={select} edits={commands}>
          <CanvasTools {...{ document, diagram, commands, selected }} pinned={saved.pinned} onAdded={select} />
          {run && (
            <RunBar
              run={run.id}
              onShow={shown === "run" ? undefined : () => show("run")}
              onDismiss={() => watch(undefined)}
            />
          )}
        </Canvas>
        <EditorPanel
          key={epoch}
          {...{ document, saved, marks, commands, selected, view, run }}
          runIsLoading={wanted && !run}
          onSelect={select}
          onView={show}
        />
      </div>
      {askingToRun && (
        <RunDialog editor={editor} lastInput={lastInput} onStarted={started} onClose={() => setAskingToRun(false)} />
      )}
    </>
  );
}

/** A problem inside a body is marked on its container's card. */
function marksOf({ document, problems, pinned }: Draft): Marks {
  const cards = cardIds(document);
  return {
    problems: Map.groupBy(problems, ({ node }) => cards.get(node ?? "")),
    pinned: pinned.flatMap((id) => cards.get(id) ?? []),
  };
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
