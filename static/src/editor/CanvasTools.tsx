import { useReactFlow, useReactFlowStoreApi } from "@xyflow/react";
import { Pin, Plus, WandSparkles, Workflow } from "lucide-react";
import { useState } from "react";
import type { Diagram } from "../canvas/diagram";
import { CARD_WIDTH, HEAD_HEIGHT } from "../canvas/geometry";
import { useFit } from "../canvas/viewport";
import { asText, type JsonMap } from "../document/model";
import { Button, IconButton } from "../ui/Button";
import { Empty } from "../ui/States";
import type { Commands } from "./commands";
import { NodePicker } from "./NodePicker";
import { PinText } from "./PinText";
import type { Choice } from "./starters";

interface Props {
  document: JsonMap;
  diagram: Diagram;
  pinned: string[];
  commands: Commands | undefined;
  selected: string | undefined;
  onAdded: (id: string) => void;
}

/** What floats over the canvas while a draft is edited. */
export function CanvasTools({ document, diagram, pinned, commands, selected, onAdded }: Props) {
  const [picking, setPicking] = useState(false);
  const flow = useReactFlow();
  const { viewportStore } = useReactFlowStoreApi();
  const fit = useFit();
  const isEmpty = diagram.cards.size === 0;

  function add(choice: Choice) {
    const { width, height } = viewportStore.getState();
    const { x, y, zoom } = flow.getViewport();
    const across = isEmpty ? 60 : width / 2 - CARD_WIDTH;
    const id = commands?.add(choice, selected, [(across - x) / zoom, (height / 2 - y) / zoom - 2 * HEAD_HEIGHT]);
    setPicking(false);
    if (id) onAdded(id);
  }

  function tidy() {
    commands?.tidy();
    fit();
  }

  const addFirst = commands && (
    <Button look="primary" icon={Plus} onClick={() => setPicking(true)}>
      Add the first node
    </Button>
  );
  return (
    <>
      {isEmpty && (
        <div className="canvas-empty">
          <Empty icon={Workflow} title="An empty canvas" action={addFirst}>
            A workflow is a graph of nodes: models, tools, code, and people who decide.
          </Empty>
        </div>
      )}
      <div className="canvas-top">
        {commands && !isEmpty && (
          <div className="floating">
            <Button look="quiet" icon={Plus} onClick={() => setPicking(true)}>
              Add node
            </Button>
            <IconButton label="Tidy up" icon={WandSparkles} onClick={tidy} />
          </div>
        )}
        {pinned.length > 0 && (
          <p className="floating pin-banner" data-tone="pinned">
            <Pin />
            <PinText document={document} pinned={pinned} />
          </p>
        )}
      </div>
      {picking && (
        <NodePicker
          workflow={asText(document.name)}
          after={diagram.cards.get(selected ?? "")?.label}
          onPick={add}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}
