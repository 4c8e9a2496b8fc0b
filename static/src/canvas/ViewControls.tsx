import { MiniMap } from "@xyflow/react";
import { Map as MapIcon, Minus, Plus, Scan } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { IconButton } from "../ui/Button";
import type { CanvasNode } from "./elements";
import { useCamera } from "./viewport";

const useMinimap = create(persist(() => ({ isShown: true }), { name: "flowyard.minimap" }));

export const toggleMinimap = () => void useMinimap.setState(({ isShown }) => ({ isShown: !isShown }));

export function ViewControls({ isEmpty }: { isEmpty: boolean }) {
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
        <MiniMap<CanvasNode>
          ariaLabel="Map of the whole workflow"
          width={160}
          height={96}
          offsetScale={2}
          nodeBorderRadius={12}
          nodeColor={colorOf}
          maskStrokeWidth={1}
          pannable
          zoomable
          onClick={(_, point) => camera.centreOn(point)}
        />
      )}
    </>
  );
}

function colorOf(node: CanvasNode): string {
  if (node.type === "note") return "var(--line)";
  const color = node.selected ? "var(--accent)" : `var(--family-${node.data.card.type?.family ?? "logic"})`;
  return `color-mix(in srgb, ${color} ${node.type === "frame" ? 18 : node.selected ? 100 : 60}%, transparent)`;
}
