import { MiniMap, type Node } from "@xyflow/react";
import { Map as MapIcon, Minus, Plus, Scan } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { IconButton } from "../ui/Button";
import { useCamera } from "./viewport";

const useMinimap = create(persist(() => ({ isShown: true }), { name: "flowyard.minimap" }));

export const toggleMinimap = () => void useMinimap.setState(({ isShown }) => ({ isShown: !isShown }));

interface Props<Drawn> {
  isEmpty: boolean;
  nodeColor: (node: Drawn) => string;
}

export function ViewControls<Drawn extends Node>({ isEmpty, nodeColor }: Props<Drawn>) {
  const camera = useCamera();
  const { isShown } = useMinimap();
  return (
    <>
      <div className="floating zoom-controls">
        <IconButton label="Zoom out" icon={Minus} onClick={camera.zoomOut} />
        <IconButton label="Zoom in" icon={Plus} onClick={camera.zoomIn} />
        <IconButton label="Fit to view" icon={Scan} onClick={camera.fit} />
        <IconButton label="Minimap" icon={MapIcon} aria-pressed={isShown} onClick={toggleMinimap} />
      </div>
      {isShown && !isEmpty && (
        <MiniMap<Drawn>
          ariaLabel="Map of the whole workflow"
          width={160}
          height={96}
          offsetScale={2}
          nodeBorderRadius={12}
          nodeColor={nodeColor}
          maskStrokeWidth={1}
          pannable
          zoomable
          onClick={(_, point) => camera.centreOn(point)}
        />
      )}
    </>
  );
}
