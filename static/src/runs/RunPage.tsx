import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { Pencil } from "lucide-react";
import { useCallback, useMemo, useState } from "react";
import { Link } from "wouter";
import { useCatalogue, useNodeTypes } from "../api/catalogue";
import { body, client } from "../api/client";
import type { Run } from "../api/types";
import { Canvas } from "../canvas/Canvas";
import { drawDiagram } from "../canvas/diagram";
import { findNode, labelsOf, titleOf, type JsonMap } from "../document/model";
import { workflowLink } from "../editor/graph/Trail";
import { NodePanel } from "../inspector/NodePanel";
import { TopBar } from "../shell/TopBar";
import { Badge } from "../ui/Notice";
import { Unloaded } from "../ui/States";
import { RunBar } from "./RunBar";
import { RunPanel } from "./RunPanel";
import { originOf } from "./RunsPage";
import { useRun, useWatching } from "./watch";

export function RunPage({ id }: { id: string }) {
  const types = useNodeTypes();
  const run = useRun(id);
  const source = useQuery({
    queryKey: ["run-document", id],
    queryFn: () => body(client.GET("/api/v1/runs/{run_id}/document", { params: { path: { run_id: id } } })),
    staleTime: Infinity,
  });
  if (!run.data || !source.data || !types.data) return <Unloaded queries={[run, source, types]} />;
  return (
    <ReactFlowProvider>
      <RunView run={run.data} document={source.data.document} />
    </ReactFlowProvider>
  );
}

function RunView({ run, document }: { run: Run; document: JsonMap }) {
  useWatching(run.id);
  const catalogue = useCatalogue();
  const diagram = useMemo(() => drawDiagram(document, catalogue), [document, catalogue]);
  const labels = useMemo(() => labelsOf(document), [document]);
  const [selection, select] = useState<string[]>([]);
  const [panelOpen, setPanelOpen] = useState(true);
  const node = selection.length === 1 ? findNode(document, selection[0]) : undefined;
  const childLink = useCallback((child: string) => workflowLink(child, [run.workflow]), [run.workflow]);

  function showRun() {
    select([]);
    setPanelOpen(true);
  }

  return (
    <>
      <TopBar
        parent={{ href: "/runs", name: "Runs" }}
        title={titleOf(document)}
        beside={<Badge>{originOf(run)}</Badge>}
      >
        <Link className="button" href={`/workflows/${run.workflow}`}>
          <Pencil /> Open in editor
        </Link>
      </TopBar>
      <div className="workbench">
        <Canvas diagram={diagram} selection={selection} onSelect={select} childLink={childLink}>
          <RunBar run={run.id} onShow={node || !panelOpen ? showRun : undefined} />
        </Canvas>
        {node ? (
          <NodePanel key={node.id} document={document} node={node} run={run.id} onClose={() => select([])} />
        ) : (
          panelOpen && <RunPanel run={run} labels={labels} onClose={() => setPanelOpen(false)} />
        )}
      </div>
    </>
  );
}
