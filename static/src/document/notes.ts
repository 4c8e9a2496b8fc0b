// Sticky notes are kept in `layout`, under a key that no node can have, so they are never hashed and never affect a run.

import { mapAt } from "./edits";
import { asMap, asPair, asText, isMap, type JsonMap } from "./model";

export const NOTES = "$notes";
export const NOTE_COLORS = ["yellow", "green", "blue", "pink", "grey"] as const;
const SIZE = [240, 140] as const;

export interface Note {
  /** On the canvas, where it must differ from every node's. */
  id: string;
  text: string;
  color: (typeof NOTE_COLORS)[number];
  x: number;
  y: number;
  width: number;
  height: number;
}

export const isNoteId = (id: string) => id.startsWith("$");
const stored = (document: JsonMap) => asMap(asMap(document.layout)[NOTES]);

export function notesOf(document: JsonMap): Note[] {
  return Object.entries(stored(document)).flatMap(([key, note]) => {
    if (!isMap(note)) return [];
    const [x, y] = asPair(note.at) ?? [0, 0];
    const [width, height] = asPair(note.size) ?? SIZE;
    const color = NOTE_COLORS.find((color) => color === note.color) ?? "yellow";
    return [{ id: `$${key}`, text: asText(note.text), color, x, y, width, height }];
  });
}

/** Its key is random, so that notes added in two tabs at once do not collide. */
export function newNote(x: number, y: number): Note {
  const [width, height] = SIZE;
  return { id: `$n${Math.random().toString(36).slice(2, 8)}`, text: "", color: "yellow", x, y, width, height };
}

export function writeNote(document: JsonMap, { id, text, color, x, y, width, height }: Note): void {
  mapAt(mapAt(document, "layout"), NOTES)[id.slice(1)] = { text, color, at: [x, y], size: [width, height] };
}

export function removeNotes(document: JsonMap, ids: string[]): void {
  for (const id of ids) delete stored(document)[id.slice(1)];
  if (Object.keys(stored(document)).length === 0) delete asMap(document.layout)[NOTES];
}
