// What the cards and tracks of a playbook's canvas share.

import type { Edge, Node } from "@xyflow/react";
import { createContext } from "react";
import type { Problem } from "../api/types";
import type { Change } from "../canvas/elements";
import type { StepType } from "./edits";
import type { Link, Outlet } from "./flow";
import type { Cell } from "./grid";
import type { Track } from "./layout";

export interface Editing {
  /** With no outlet, at the start. */
  add: (type: StepType, outlet?: Outlet) => void;
  lead: (link: Link) => void;
}

export interface BoardProps {
  selected: string | undefined;
  onSelect: (id: string | undefined) => void;
  /** Without this the canvas is read-only. */
  editing?: Editing;
  problems?: Problem[];
  changes?: ReadonlyMap<string, Change>;
  /** The steps of a problem's path. */
  lit?: string[];
}

interface Board extends BoardProps {
  onHeight: (id: string, height: number) => void;
  show: (id: string) => void;
}

export const Board = createContext({} as Board);

export type CellNode = Node<{ cell: Cell }, "step" | "pill">;
export type TrackEdge = Edge<{ track: Track }, "track">;
