import { useEffect, useMemo } from "react";
import { useCatalogue } from "../api/catalogue";
import type { Draft, Run } from "../api/types";
import { Canvas } from "../canvas/Canvas";
import { drawDiagram } from "../canvas/diagram";
import type { Marks } from "../canvas/elements";
import { useFit } from "../canvas/viewport";
import { cardIds } from "../document/model";
import { RunBar } from "../runs/RunBar";
import { CanvasTools } from "./CanvasTools";
import { useCommands } from "./commands";
import { useAttention, useDraft, useSession } from "./session";

/** The draft on the canvas. */
export function Graph({ run }: { run: Run | undefined }) {
  const session = useSession();
  const document = useDraft((draft) => draft.document);
  const saved = useDraft((draft) => draft.saved);
  const selected = useAttention(({ selection }) => selection[0]);
  const showsRun = useAttention(({ view }) => view === "run") && !selected;
  const catalogue = useCatalogue();
  const commands = useCommands();
  const diagram = useMemo(() => drawDiagram(document, catalogue), [document, catalogue]);
  const marks = useMemo(() => marksOf(saved), [saved]);
  const select = (id: string | undefined) => (id ? session.select(id) : session.select());
  const fit = useFit();
  useEffect(
    () => session.attention.subscribe((now, before) => before.askingToRun && now.view === "run" && fit()),
    [session, fit],
  );

  return (
    <Canvas diagram={diagram} marks={marks} selected={selected} onSelect={select} edits={commands}>
      <CanvasTools {...{ document, diagram, commands, selected }} pinned={saved.pinned} onAdded={select} />
      {run && (
        <RunBar
          run={run.id}
          onShow={showsRun ? undefined : () => session.show("run")}
          onDismiss={() => session.watch(undefined)}
        />
      )}
    </Canvas>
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
