import { EdgeLabelRenderer, getSmoothStepPath, useReactFlow, type EdgeProps } from "@xyflow/react";
import { Trash2 } from "lucide-react";
import { memo } from "react";
import { useTrace } from "../runs/watch";
import { Button } from "../ui/Button";
import type { Link } from "./diagram";
import { routeTone, type LinkEdge } from "./elements";
import type { Point } from "./geometry";

// React Flow gives the outer side of a handle, and tracks are laid from its middle.
const HANDLE_REACH = 7;

export const LinkView = memo(function LinkView(props: EdgeProps<LinkEdge>) {
  const { link } = props.data as { link: Link };
  const taken = useTrace((trace) => trace.took(link.from, link.route));
  const { sourceX, sourceY, targetX, targetY } = props;
  const atRest = isNear(link.start, sourceX, sourceY) && isNear(link.end, targetX, targetY);
  // While a card is dragged its tracks take the short way. They are laid properly when it is dropped.
  const path = atRest ? link.path : getSmoothStepPath({ ...props, borderRadius: 12 })[0];
  return (
    <g className="link-track" data-tone={routeTone(link.route)} data-back={link.isBack} data-taken={taken}>
      <path className="link-line" d={path} />
      <path className="link-arrow" d={`M${targetX - 7} ${targetY - 4.5}l8 4.5l-8 4.5z`} />
      <path className="link-reach" d={path} />
      {props.selected && <Remover id={props.id} x={sourceX + 24} y={sourceY} />}
    </g>
  );
});

const isNear = (point: Point, x: number, y: number) =>
  Math.abs(point.x - x) < HANDLE_REACH && Math.abs(point.y - y) < 2;

function Remover({ id, x, y }: Point & { id: string }) {
  const flow = useReactFlow();
  return (
    <EdgeLabelRenderer>
      <div className="link-remover nopan" style={{ left: x, top: y }}>
        <Button
          small
          icon={Trash2}
          aria-label="Remove connection"
          onClick={() => void flow.deleteElements({ edges: [{ id }] })}
        />
      </div>
    </EdgeLabelRenderer>
  );
}
