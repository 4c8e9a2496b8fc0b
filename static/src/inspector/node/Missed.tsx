import type { DocumentNode } from "../../document/model";
import { hasEnded } from "../../runs/status";
import { useWatch } from "../../runs/watch";
import { Notice } from "../../ui/Notice";
import type { Facts } from "./useFacts";

/** Why a run that was started for this node never got to it. */
export function Missed({ node, facts }: { node: DocumentNode; facts: Facts }) {
  const { trace } = useWatch();
  if (!hasEnded(trace.status) || trace.visitsOf(node.id) > 0) return null;
  if (trace.status === "completed" && facts.data?.reached && facts.data.run === facts.source.run) {
    return <Notice>The run stopped just before this node, whose upstream data is now ready.</Notice>;
  }
  const failed = trace.error && trace.steps.findLast(({ status }) => status === "failed");
  return (
    <Notice tone={trace.error ? "danger" : "warning"}>
      <p>{failed ? `The run failed at "${failed.node}".` : "The run ended without getting to this node."}</p>
      {trace.error && <p className="prose">{trace.error.message}</p>}
    </Notice>
  );
}
