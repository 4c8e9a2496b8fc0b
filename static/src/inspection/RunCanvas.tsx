import { ReactFlowProvider } from "@xyflow/react";
import { X } from "lucide-react";
import { useCallback, useMemo, type ReactNode } from "react";
import { useCatalogue } from "../api/callables";
import { Canvas } from "../canvas/Canvas";
import { drawDiagram } from "../canvas/diagram";
import type { JsonMap } from "../document/model";
import { workflowLink } from "../editor/graph/Trail";
import type { Step } from "../runs/steps";
import { Button } from "../ui/Button";
import { scopesAround } from "./lens";
import { useFamily } from "./names";

interface Props {
  workflow: string;
  step: Step | undefined;
  /** The id of the node that is selected, which may not have run. */
  node: string | undefined;
  onSelect: (node: string | undefined) => void;
  children: ReactNode;
}

function useDiagram(document: JsonMap) {
  const catalogue = useCatalogue(document);
  return useMemo(() => drawDiagram(document, catalogue), [document, catalogue]);
}

/** The run's workflow, or the child that the picked step is in. */
export function RunCanvas({ workflow, step, node, onSelect, children }: Props) {
  const family = useFamily();
  const diagram = useDiagram(family.documentOf(step?.scope));
  const selection = useMemo(() => (node ? [node] : []), [node]);
  const select = useCallback((ids: string[]) => onSelect(ids.at(-1)), [onSelect]);
  const childLink = useCallback((child: string) => workflowLink(child, [workflow]), [workflow]);
  const around = scopesAround(step).map((scope) => family.nameOf(scope));
  return (
    <ReactFlowProvider key={step?.scope.workflow}>
      <Canvas diagram={diagram} selection={selection} onSelect={select} childLink={childLink}>
        {around.length > 0 && (
          <div className="floating run-focus" role="group" aria-label="Shown on the canvas">
            <span className="truncate">
              <span className="faint">Showing</span> {around.join(" › ")}
            </span>
            <Button small look="quiet" icon={X} onClick={() => onSelect(undefined)}>
              Whole run
            </Button>
          </div>
        )}
        {children}
      </Canvas>
    </ReactFlowProvider>
  );
}
