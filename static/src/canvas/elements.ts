// Turns a diagram into React Flow's nodes and edges. What has not changed keeps its identity, and so is not repainted.

import { Position, type Edge, type Node, type NodeHandle } from "@xyflow/react";
import type { Problem } from "../api/types";
import type { Note } from "../document/notes";
import type { Card } from "./cards";
import type { Diagram } from "./diagram";
import { HEAD_HEIGHT, portY, type Box } from "./geometry";
import type { Link } from "./links";
import { lineage } from "./survey";

export type Change = "added" | "removed" | "changed";

/** What is said about a diagram's parts, by node id. */
export interface Marks {
  problems?: ReadonlyMap<string | undefined, Problem[]>;
  pinned?: string[];
  /** How they differ from another version. A connection's key is its `linkId`. */
  changes?: ReadonlyMap<string, Change>;
  /** A path to light up. The rest is dimmed. */
  lit?: string[];
  /** The connections to light up, by `linkId`, where `lit` is not a single path. */
  litLinks?: ReadonlySet<string>;
}

interface Marked {
  change: Change | undefined;
  isLit: boolean;
}

type Data<Facts> = { [Key in keyof Facts]: Facts[Key] } & { version: string };

export type CardNode = Node<Data<Marked & { card: Card; problems: Problem[]; pinned: boolean }>, "card" | "frame">;
export type NoteNode = Node<Data<{ note: Note }>, "note">;
export type CanvasNode = CardNode | NoteNode;
export type LinkEdge = Edge<Data<Marked & { link: Link }>, "link">;

const HANDLE_SIZE = 10;
// Only a frame's head and foot take the pointer, so that its body works like the rest of the canvas.
const SEE_THROUGH = { pointerEvents: "none" } as const;

export function canvasNodes(diagram: Diagram, marks: Marks, before: CanvasNode[]): CanvasNode[] {
  const lit = new Set(marks.lit?.flatMap((id) => lineage(diagram, id)));
  const cards = [...diagram.cards.values()].map((card) => cardNode(diagram, card, marks, lit.has(card)));
  const old = new Map(before.map((node) => [node.id, node]));
  return [...diagram.notes.map(noteNode), ...cards].map((node) => {
    const previous = old.get(node.id);
    if (previous?.dragging) return { ...node, position: previous.position, dragging: true };
    const isInPlace = previous?.position.x === node.position.x && previous.position.y === node.position.y;
    return isInPlace && previous.data.version === node.data.version ? previous : node;
  });
}

const sized = ({ width, height }: Box) => ({ width, height, measured: { width, height } });

function cardNode({ cards }: Diagram, card: Card, marks: Marks, isLit: boolean): CardNode {
  const facts = {
    problems: marks.problems?.get(card.id) ?? [],
    pinned: marks.pinned?.includes(card.id) ?? false,
    change: marks.changes?.get(card.id),
    isLit,
  };
  const frame = card.parent === undefined ? undefined : cards.get(card.parent);
  return {
    id: card.id,
    type: card.isFrame ? "frame" : "card",
    parentId: frame?.id,
    position: { x: card.x - (frame?.x ?? 0), y: card.y - (frame?.y ?? 0) },
    zIndex: 1,
    style: card.isFrame ? SEE_THROUGH : undefined,
    ariaRole: "group",
    ariaLabel: card.label,
    ...sized(card),
    handles: handlesOf(card),
    data: { card, ...facts, version: JSON.stringify([{ ...card, type: null }, facts]) },
  };
}

const noteNode = (note: Note): NoteNode => ({
  id: note.id,
  type: "note",
  position: { x: note.x, y: note.y },
  zIndex: -2,
  ariaRole: "group",
  ariaLabel: "Note",
  ...sized(note),
  data: { note, version: JSON.stringify(note) },
});

function handlesOf(card: Card): NodeHandle[] {
  const at = (x: number, y: number) => ({
    x: x - HANDLE_SIZE / 2,
    y: y - HANDLE_SIZE / 2,
    width: HANDLE_SIZE,
    height: HANDLE_SIZE,
  });
  const { head, rows, spare } = card.ports;
  return [
    { type: "target", position: Position.Left, ...at(0, HEAD_HEIGHT / 2) },
    ...[...(head ? [head] : []), ...rows, ...spare].map((id) => ({
      id,
      type: "source" as const,
      position: Position.Right,
      ...at(card.width, portY(card, id)),
    })),
  ];
}

export function linkEdges({ links }: Diagram, { changes, lit = [], litLinks }: Marks, before: LinkEdge[]): LinkEdge[] {
  const old = new Map(before.map((edge) => [edge.id, edge]));
  return links.map((link) => {
    const change = changes?.get(link.id);
    const isLit = litLinks?.has(link.id) ?? lit.some((id, index) => id === link.from && lit[index + 1] === link.to);
    const version = [link.isBack, link.path, change, isLit].join();
    const previous = old.get(link.id);
    if (previous?.data?.version === version) return previous;
    return {
      id: link.id,
      type: "link",
      source: link.from,
      sourceHandle: link.route,
      target: link.to,
      ariaLabel: `From ${link.from} on ${link.route} to ${link.to}${change ? `, ${change}` : ""}`,
      data: { link, change, isLit, version },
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

export const CHANGE_TONES = { added: "success", removed: "danger", changed: "warning" } as const;
