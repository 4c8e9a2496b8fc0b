import { useCallback, useEffect, useMemo, useRef } from "react";
import type { Run } from "../api/types";
import { Canvas } from "../canvas/Canvas";
import type { Spot } from "../canvas/controls";
import type { Point } from "../canvas/geometry";
import type { Camera } from "../canvas/viewport";
import { RunBar } from "../runs/RunBar";
import { CanvasTools } from "./CanvasTools";
import { useShortcuts } from "./graph/action";
import { CanvasMenu } from "./graph/CanvasMenu";
import { useClipboard } from "./graph/clipboard";
import { useDesk } from "./graph/desk";
import { buildActions, editActions, nodeActions } from "./graph/editActions";
import "./graph/graph.css";
import { Prompts } from "./graph/Prompts";
import { StartedBy } from "./graph/StartedBy";
import { selectingKeys, viewActions, workflowActions } from "./graph/viewActions";
import { isLasting, useAttention, useDraft } from "./session";

/** The draft on the canvas, unless a proposal is shown there. */
export function Graph({ run }: { run: Run | undefined }) {
  return useAttention(({ isReviewing }) => isReviewing) ? null : <DraftGraph run={run} />;
}

function DraftGraph({ run }: { run: Run | undefined }) {
  const desk = useDesk();
  const { session, diagram, selection, commands, camera, prompt, ask } = desk;
  const { problems, pinned } = useDraft((draft) => draft.saved);
  const lit = useAttention((attention) => attention.lit);
  const showsRun = useAttention(({ view, selection }) => view === "run" && selection.length !== 1);
  const marks = useMemo(
    () => ({ problems: Map.groupBy(problems, ({ node }) => node ?? undefined), pinned, lit }),
    [problems, pinned, lit],
  );
  const onAdd = useCallback((spot: Spot) => ask({ kind: "add", spot }), [ask]);
  const onOpen = useCallback((id: string) => session.attend({ selection: [id], opened: id }), [session]);

  const actionsAt = (pointer: Point | undefined) => [
    ...nodeActions(desk),
    ...buildActions(desk, pointer),
    ...editActions(desk, pointer),
    ...viewActions(desk),
    ...workflowActions(desk),
  ];
  const actions = actionsAt(undefined);
  const pointer = usePointer(camera);
  useShortcuts(() => [...actionsAt(pointer()), ...selectingKeys(desk)]);
  useClipboard(desk, pointer);
  useEffect(
    () =>
      session.attention.subscribe((now, before) => {
        if (before.askingToRun && now.view === "run") camera.fit();
        else if (now.view !== before.view && isLasting(now.view)) camera.keepAllInView();
      }),
    [session, camera],
  );

  return (
    <>
      <CanvasMenu desk={desk} actionsAt={actionsAt}>
        <Canvas
          {...{ diagram, marks, selection, onOpen }}
          onSelect={desk.select}
          edits={commands}
          onAdd={commands && onAdd}
          childLink={desk.childLink}
        >
          <CanvasTools desk={desk} actions={actions} pinned={pinned} />
          <StartedBy />
          {run && (
            <RunBar
              run={run.id}
              onShow={showsRun ? undefined : () => session.show("run")}
              onDismiss={() => session.watch(undefined)}
            />
          )}
        </Canvas>
      </CanvasMenu>
      {prompt && <Prompts desk={desk} prompt={prompt} actions={actions} />}
    </>
  );
}

/** Where the pointer is, if it was last moved over empty canvas and the arrow keys have not taken over since. */
function usePointer(camera: Camera): () => Point | undefined {
  const last = useRef<Point>(undefined);
  useEffect(() => {
    const stop = new AbortController();
    const follow = ({ target, clientX: x, clientY: y }: PointerEvent) =>
      (last.current = (target as Element).matches(".react-flow__pane") ? { x, y } : undefined);
    addEventListener("pointermove", follow, stop);
    addEventListener("keydown", ({ code }) => code.startsWith("Arrow") && (last.current = undefined), stop);
    return () => stop.abort();
  }, []);
  return () => last.current && camera.pointAt(last.current.x, last.current.y);
}
