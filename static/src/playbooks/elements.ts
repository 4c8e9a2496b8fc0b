// A layout as React Flow's nodes and edges.

import { Position, type NodeHandle } from "@xyflow/react";
import type { Box } from "../canvas/geometry";
import type { CellNode, TrackEdge } from "./board";
import type { Cell } from "./grid";
import type { Layout } from "./layout";

export const cellNodes = ({ boxes }: Layout): CellNode[] =>
  [...boxes].map(([cell, { x, y, width, height }]) => ({
    id: cell.id,
    type: cell.step ? "step" : "pill",
    position: { x, y },
    width,
    height,
    measured: { width, height },
    handles: handlesOf(cell, { x, y, width, height }),
    data: { cell },
  }));

function handlesOf({ out }: Cell, { width, height }: Box): NodeHandle[] {
  const point = { width: 0, height: 0 };
  const right = { position: Position.Right, x: width, y: height / 2 };
  const bottom = { position: Position.Bottom, x: width / 2, y: height };
  return [
    { type: "target", position: Position.Left, x: 0, y: height / 2, ...point },
    ...out.map(({ route }) => ({
      id: route,
      type: "source" as const,
      ...(route === "false" ? bottom : right),
      ...point,
    })),
  ];
}

export const trackEdges = ({ tracks }: Layout): TrackEdge[] =>
  tracks.map((track) => {
    const { from, route, to } = track.way;
    const target = to.step ? to.id : "end";
    return {
      id: `${from.id}:${route}:${to.step ? to.id : "$end"}`,
      type: "track",
      source: from.id,
      sourceHandle: route,
      target: to.id,
      ariaLabel: from.step ? `From ${from.id} on ${route} to ${target}` : `From the start to ${target}`,
      data: { track },
    };
  });
