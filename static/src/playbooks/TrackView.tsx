import { EdgeLabelRenderer, type EdgeProps } from "@xyflow/react";
import { Plus } from "lucide-react";
import { use, type ReactNode } from "react";
import type { Point } from "../canvas/geometry";
import { rounded } from "../canvas/tracks";
import { labelOf } from "../document/model";
import { useTrace } from "../runs/watch";
import { Menu, MenuItem } from "../ui/Menu";
import { Board, type TrackEdge } from "./board";
import type { StepType } from "./edits";
import type { Track } from "./layout";
import { STEP_KINDS } from "./kinds";

const TONES = { next: "neutral", true: "success", false: "danger" };

export function TrackView({ data }: EdgeProps<TrackEdge>) {
  const { way, points } = data?.track as Track;
  const { from, route } = way;
  const { editing } = use(Board);
  const taken = useTrace((trace) => (from.step ? trace.took(from.id, route) : trace.status !== undefined));
  const [start, end] = [points[0], points.at(-1)] as [Point, Point];
  const place = !from.step
    ? "at the start"
    : route === "next"
      ? `after ${labelOf(from.step)}`
      : `if ${labelOf(from.step)} is ${route}`;
  return (
    <g className="link-track step-track" data-tone={TONES[route]} data-route={route} data-taken={taken}>
      <path className="link-line" d={rounded(points)} />
      <path className="link-arrow" d={`M${end.x - 8} ${end.y - 4.5}l8 4.5l-8 4.5z`} />
      <EdgeLabelRenderer>
        <div
          className="track-tools"
          data-route={route}
          data-tone={TONES[route]}
          style={{ left: start.x, top: start.y }}
        >
          {route !== "next" && <span>{route}</span>}
          {editing && (
            <AddMenu onAdd={(type) => editing.add(type, from.step && { from: from.id, route })}>
              <button type="button" className="nopan" aria-label={`Add a step ${place}`} title="Add a step">
                <Plus />
              </button>
            </AddMenu>
          )}
        </div>
      </EdgeLabelRenderer>
    </g>
  );
}

export function AddMenu({ onAdd, children }: { onAdd: (type: StepType) => void; children: ReactNode }) {
  return (
    <Menu trigger={children} movesFocus>
      {Object.entries(STEP_KINDS).map(([type, { name, icon }]) => (
        <MenuItem key={type} icon={icon} onSelect={() => onAdd(type as StepType)}>
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}
