import { EdgeLabelRenderer, getSmoothStepPath, type EdgeProps } from "@xyflow/react";
import { Plus, Trash2 } from "lucide-react";
import { memo, use, useState } from "react";
import { useTrace } from "../runs/watch";
import { Controls } from "./controls";
import { CHANGE_TONES, routeTone, type LinkEdge } from "./elements";
import type { Point } from "./geometry";
import type { Link } from "./links";
import { Far } from "./viewport";

// React Flow gives the outer side of a handle, and tracks are laid from its middle.
const HANDLE_REACH = 7;

export const LinkView = memo(function LinkView(props: EdgeProps<LinkEdge>) {
  const { link, change, isLit } = props.data as NonNullable<LinkEdge["data"]>;
  const taken = useTrace((trace) => trace.took(link.from, link.route));
  const [isHovered, setHovered] = useState(false);
  const isNear = !use(Far);
  const { sourceX, sourceY, targetX, targetY } = props;
  const atRest = isAt(link.start, sourceX, sourceY) && isAt(link.end, targetX, targetY);
  // While a card is dragged its tracks take the short way. They are laid properly when it is dropped.
  const path = atRest ? link.path : getSmoothStepPath({ ...props, borderRadius: 12 })[0];
  return (
    <g
      className="link-track"
      data-tone={change ? CHANGE_TONES[change] : routeTone(link.route)}
      data-back={link.isBack}
      data-taken={taken}
      data-change={change}
      data-lit={isLit || undefined}
      onPointerEnter={(event) => setHovered(event.buttons === 0)}
      onPointerLeave={() => setHovered(false)}
    >
      <path className="link-line" d={path} />
      {isNear && <path className="link-arrow" d={`M${targetX - 7} ${targetY - 4.5}l8 4.5l-8 4.5z`} />}
      {isNear && <path className="link-reach" d={path} />}
      {atRest && (isHovered || props.selected) && <LinkTools link={link} />}
    </g>
  );
});

const isAt = (point: Point, x: number, y: number) => Math.abs(point.x - x) < HANDLE_REACH && Math.abs(point.y - y) < 2;

function LinkTools({ link: { id, from, route, to, middle } }: { link: Link }) {
  const { edits, onAdd } = use(Controls);
  if (!edits) return null;
  const [adding, removing] = ["Insert a node", "Remove connection"];
  return (
    <EdgeLabelRenderer>
      <div
        className="link-tools nopan"
        style={{ left: middle.x, top: middle.y }}
        onClick={(event) => event.stopPropagation()}
      >
        <button type="button" aria-label={adding} title={adding} onClick={() => onAdd?.({ from, route, to })}>
          <Plus />
        </button>
        <button type="button" aria-label={removing} title={removing} onClick={() => edits.remove([], [id])}>
          <Trash2 />
        </button>
      </div>
    </EdgeLabelRenderer>
  );
}
