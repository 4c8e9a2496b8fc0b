import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { lazy, useEffect, useState } from "react";
import { useLocation, useSearch, useSearchParams } from "wouter";
import { useStore } from "zustand";
import { useToolListing } from "../api/callables";
import { useMe, useNodeTypes, type NodeTypes } from "../api/catalogue";
import type { Draft, Run } from "../api/types";
import { isPlaybook } from "../document/model";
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
import { isLasting, Session, SessionContext, useAttention, useSession } from "./session";
import type { Owner } from "./stash";
import { useDraftEditor } from "./useDraftEditor";

const PlaybookEditor = lazy(() => import("../playbooks/PlaybookEditor"));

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
  return <Editor draft={draft.data} owner={me.data} types={types.data} />;
}

function Editor({ draft, owner, types }: { draft: Draft; owner: Owner; types: NodeTypes }) {
  const editor = useDraftEditor(draft, owner);
  const { run, wanted, watch, watchId } = useRunInAddress();
  const [session] = useState(() => new Session(editor, types, watch, wanted ? "run" : undefined));
  const showsPlaybook = useStore(editor.store, ({ document }) => isPlaybook(document));
  useNameInAddress(
    draft.name,
    useStore(editor.store, ({ saved }) => saved.name),
  );
  return (
    <SessionContext value={session}>
      <ReactFlowProvider key={String(showsPlaybook)}>
        {showsPlaybook ? <PlaybookEditor run={run} onWalk={watchId} /> : <WorkflowEditor run={run} wanted={wanted} />}
      </ReactFlowProvider>
    </SessionContext>
  );
}

function WorkflowEditor({ run, wanted }: { run: Run | undefined; wanted: boolean }) {
  const { editor, attend, watch } = useSession();
  const askingToRun = useAttention((attention) => attention.askingToRun);
  const isSideTaken = useAttention(({ view, opened }) => isLasting(view) && !opened);
  const lastInput = useTrace((trace) => trace.input);

  function started(run: Run) {
    watch(run);
    attend({ askingToRun: false, selection: [], view: "run" });
  }

  return (
    <>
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
          onClose={() => attend({ askingToRun: false })}
        />
      )}
    </>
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
    watchId(next?.id);
  }

  function watchId(next: string | undefined) {
    const params = new URLSearchParams(location.search);
    if (next) params.set("run", next);
    else params.delete("run");
    setSearch(params, { replace: true });
  }

  return { run, wanted: id !== undefined && !isError, watch, watchId };
}
