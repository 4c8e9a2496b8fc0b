import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useEffect, useState } from "react";
import { useLocation, useSearch, useSearchParams } from "wouter";
import { useStore } from "zustand";
import { useMe, useNodeTypes, useToolListing, type NodeTypes } from "../api/catalogue";
import type { Draft, Run } from "../api/types";
import { Banners } from "../drafts/Banners";
import { fetchDraft } from "../drafts/saving";
import { useRun, useTrace, useWatching } from "../runs/watch";
import { Unloaded } from "../ui/States";
import "./editor.css";
import { EditorBar } from "./EditorBar";
import { EditorPanel } from "./EditorPanel";
import { Graph } from "./Graph";
import { LastingViews } from "./LastingViews";
import { RunDialog } from "./RunDialog";
import { isLasting, Session, SessionContext } from "./session";
import type { Owner } from "./stash";
import { useDraftEditor } from "./useDraftEditor";

export function EditorPage({ name }: { name: string }) {
  const types = useNodeTypes();
  const me = useMe();
  useToolListing();
  // Read once and never from the cache. From then on the editor follows the server itself.
  const draft = useQuery({
    queryKey: ["draft", name],
    queryFn: () => fetchDraft(name),
    gcTime: 0,
    staleTime: Infinity,
  });
  if (!draft.data || !types.data || !me.data) return <Unloaded queries={[draft, types, me]} />;
  return (
    <ReactFlowProvider>
      <Editor draft={draft.data} owner={me.data} types={types.data} />
    </ReactFlowProvider>
  );
}

function Editor({ draft, owner, types }: { draft: Draft; owner: Owner; types: NodeTypes }) {
  const editor = useDraftEditor(draft, owner);
  const { run, wanted, watch } = useRunInAddress();
  const [session] = useState(() => new Session(editor, types, watch, wanted ? "run" : undefined));
  const askingToRun = useStore(session.attention, (attention) => attention.askingToRun);
  const isSideTaken = useStore(session.attention, ({ view, opened }) => isLasting(view) && !opened);
  useNameInAddress(
    draft.name,
    useStore(editor.store, ({ saved }) => saved.name),
  );
  const lastInput = useTrace((trace) => trace.input);

  function started(run: Run) {
    watch(run);
    session.attend({ askingToRun: false, selection: [], view: "run" });
  }

  return (
    <SessionContext value={session}>
      <EditorBar />
      <Banners />
      <div className="workbench">
        <Graph run={run} />
        {!isSideTaken && <EditorPanel run={run} runIsLoading={wanted && !run} />}
        <LastingViews />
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

/** Follows a rename, whoever made it. */
function useNameInAddress(opened: string, name: string): void {
  const [, navigate] = useLocation();
  const search = useSearch();
  useEffect(() => {
    if (name !== opened) navigate(`/workflows/${name}${search && `?${search}`}`, { replace: true });
  }, [opened, name, search, navigate]);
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
    const params = new URLSearchParams(location.search);
    if (next) params.set("run", next.id);
    else params.delete("run");
    setSearch(params, { replace: true });
  }

  return { run, wanted: id !== undefined && !isError, watch };
}
