// Turns a diagram into React Flow's nodes and edges. What has not changed keeps its identity, and so is not repainted.

import { Position, type Edge, type Node, type NodeHandle } from "@xyflow/react";
import type { Problem } from "../api/types";
import type { Card, Diagram, Link } from "./diagram";
import { CARD_WIDTH, HEAD_HEIGHT, portY } from "./geometry";

/** What the server says about the cards of a draft. */
export interface Marks {
  problems: ReadonlyMap<string | undefined, Problem[]>;
  pinned: string[];
}

export type CardNode = Node<{ card: Card; problems: Problem[]; pinned: boolean; version: string }, "card">;
export type LinkEdge = Edge<{ link: Link; version: string }, "link">;

const HANDLE_SIZE = 10;

export function cardNodes({ cards }: Diagram, marks: Marks | undefined, before: CardNode[]): CardNode[] {
  const old = new Map(before.map((node) => [node.id, node]));
  return [...cards.values()].map((card) => {
    const problems = marks?.problems.get(card.id) ?? [];
    const pinned = marks?.pinned.includes(card.id) ?? false;
    const version = JSON.stringify([{ ...card, type: null }, problems.map(({ message }) => message), pinned]);
    const previous = old.get(card.id);
    if (previous?.data.version === version) return previous;
    const size = { width: card.width, height: card.height };
    return {
      id: card.id,
      type: "card",
      position: previous?.dragging ? previous.position : { x: card.x, y: card.y },
      selected: previous?.selected,
      ariaLabel: card.label,
      ...size,
      measured: size,
      handles: handlesOf(card),
      data: { card, problems, pinned, version },
    };
  });
}

function handlesOf({ ports }: Card): NodeHandle[] {
  const at = (x: number, y: number) => ({
    x: x - HANDLE_SIZE / 2,
    y: y - HANDLE_SIZE / 2,
    width: HANDLE_SIZE,
    height: HANDLE_SIZE,
  });
  const routes = [...(ports.head ? [ports.head] : []), ...ports.rows, ...ports.spare];
  return [
    { type: "target", position: Position.Left, ...at(0, HEAD_HEIGHT / 2) },
    ...routes.map((id) => ({
      id,
      type: "source" as const,
      position: Position.Right,
      ...at(CARD_WIDTH, portY(ports, id)),
    })),
  ];
}

export function linkEdges({ links }: Diagram, before: LinkEdge[]): LinkEdge[] {
  const old = new Map(before.map((edge) => [edge.id, edge]));
  return links.map((link) => {
    const version = `${String(link.isBack)} ${link.path}`;
    const previous = old.get(link.id);
    if (previous?.data?.version === version) return previous;
    return {
      id: link.id,
      type: "link",
      source: link.from,
      sourceHandle: link.route,
      target: link.to,
      selected: previous?.selected,
      ariaLabel: `From ${link.from} on ${link.route} to ${link.to}`,
      data: { link, version },
    };
  });
}

const TONES: Partial<Record<string, string>> = {
  true: "success",
  approved: "success",
  false: "warning",
  declined: "warning",
  timeout: "warning",
  exhausted: "warning",
  error: "danger",
};

export const routeTone = (route: string) => (Object.hasOwn(TONES, route) ? TONES[route] : "neutral");
