import { useInternalNode, ViewportPortal } from "@xyflow/react";
import { asText } from "../../document/model";
import { TriggerChips } from "../../triggers/TriggerChips";
import { useDraft } from "../session";

/** The triggers that start the workflow, above its first card. */
export function StartedBy() {
  const name = useDraft(({ saved }) => saved.name);
  const start = useInternalNode(useDraft(({ document }) => asText(document.start)));
  if (!start) return null;
  const { x, y } = start.internals.positionAbsolute;
  return (
    <ViewportPortal>
      <div className="started-by" style={{ left: x, top: y }}>
        <TriggerChips workflow={name} />
      </div>
    </ViewportPortal>
  );
}
