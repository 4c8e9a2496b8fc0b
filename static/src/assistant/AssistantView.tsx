import { ReactFlowProvider } from "@xyflow/react";
import { Sparkles } from "lucide-react";
import { useLayoutEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { useCatalogue } from "../api/callables";
import { Canvas } from "../canvas/Canvas";
import { useAttention, useDraft, useSession } from "../editor/session";
import { drawOverlay, type Overlay } from "../versions/diff/overlay";
import { assistantOf } from "./assistant";
import "./assistant.css";
import { AssistantPanel } from "./AssistantPanel";
import { ProposalCard } from "./ProposalCard";
import { reviewOf } from "./review";

/** The panel, and while there is a proposal its diff in the place of the draft's canvas. */
export default function AssistantView() {
  const assistant = assistantOf(useSession());
  const proposal = useStore(assistant.store, (state) => state.proposal);
  const document = useDraft((draft) => draft.document);
  const catalogue = useCatalogue(document, proposal?.after ?? {});
  const [selection, select] = useState<string[]>([]);
  const review = useMemo(() => proposal && reviewOf(proposal, document), [proposal, document]);
  const overlay = useMemo(() => review && drawOverlay(review.comparison, catalogue), [review, catalogue]);
  return (
    <>
      {overlay && (
        <ProposalCanvas key={proposal?.difference.text} overlay={overlay} selection={selection} select={select} />
      )}
      <AssistantPanel assistant={assistant}>
        {proposal && review && overlay && (
          <ProposalCard
            {...{ assistant, proposal, review, select }}
            entries={overlay.entries}
            selected={selection[0]}
          />
        )}
      </AssistantPanel>
    </>
  );
}

interface Props {
  overlay: Overlay;
  selection: string[];
  select: (ids: string[]) => void;
}

function ProposalCanvas({ overlay: { diagram, changes }, selection, select }: Props) {
  const session = useSession();
  const isReviewing = useAttention((attention) => attention.isReviewing);
  const marks = useMemo(() => ({ changes }), [changes]);
  useLayoutEffect(() => {
    // A run's marks would hide those of the changes.
    session.watch(undefined);
    select([]);
    session.attend({ isReviewing: true, selection: [], opened: undefined });
    return () => session.attend({ isReviewing: false });
  }, [session, select]);
  // It is fitted to its room when it first shows, so the draft's canvas must be gone by then.
  if (!isReviewing) return null;
  return (
    <section className="proposal-canvas" aria-label="Proposed workflow">
      <ReactFlowProvider>
        <Canvas diagram={diagram} marks={marks} selection={selection} onSelect={select}>
          <p className="floating proposal-banner">
            <Sparkles />
            This is a proposal. Nothing is saved until you accept it.
          </p>
        </Canvas>
      </ReactFlowProvider>
    </section>
  );
}
