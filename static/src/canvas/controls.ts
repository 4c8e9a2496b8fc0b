// What the page round a canvas lets people do on it.

import { createContext } from "react";
import type { Note } from "../document/notes";
import type { Point } from "./geometry";

/** Where a new node goes. With both `from` and `to`, it goes into the connection between them. */
export interface Spot {
  from?: string;
  route?: string;
  to?: string;
  /** The container whose body it joins, if it has no neighbour to tell. */
  parent?: string;
  at?: Point;
}

/** Positions are in the canvas's coordinates. */
export interface CanvasEdits {
  move: (positions: Map<string, Point>) => void;
  moveInto: (parent: string | undefined, positions: Map<string, Point>) => void;
  connect: (from: string, route: string, to: string) => void;
  remove: (ids: string[], linkIds?: string[]) => void;
  changeNote: (id: string, change: Partial<Note>) => void;
}

export interface CanvasControls {
  /** Without these the canvas is read-only. */
  edits?: CanvasEdits;
  onAdd?: (spot: Spot) => void;
  /** The address at which a child workflow opens. */
  childLink?: (name: string) => string;
}

export const Controls = createContext<CanvasControls>({});

/** The container that would take the cards being dragged. */
export const Landing = createContext<string | undefined>(undefined);
