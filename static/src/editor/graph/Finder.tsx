import { StickyNote } from "lucide-react";
import { useMemo } from "react";
import { Glyph } from "../../canvas/Glyph";
import { allNodes, asList, isMap, withKey } from "../../document/model";
import { Chooser, wordsOf, type Entry } from "./Chooser";
import type { Desk } from "./desk";

const LEAD = 24;

/** The text that a user wrote in a value, without the keys that hold it. */
const textsOf = (value: unknown): string[] =>
  typeof value === "string" ? [value] : (isMap(value) ? Object.values(value) : asList(value)).flatMap(textsOf);

/** The nodes and notes, with a line of what they hold where that is what matches. */
export function usePlaces({ document, diagram, select }: Desk): (search: string) => Entry[] {
  const entries = useMemo(() => {
    const nodes = new Map(allNodes(document).map((node) => [node.id, node]));
    const cards = [...diagram.cards.values()].map(({ id, label, type, typeName, parent }) => ({
      id,
      group: "Nodes",
      icon: <Glyph type={type} small />,
      title: label,
      about: `${type?.title ?? typeName} · ${id}${parent ? ` · in ${diagram.cards.get(parent)?.label ?? ""}` : ""}`,
      words: textsOf(withKey(nodes.get(id) ?? {}, "body", undefined)).join(" · "),
    }));
    const notes = diagram.notes.map(({ id, text }) => {
      const title = /[^#\s].*/.exec(text)?.[0] ?? "Empty note";
      return { id, group: "Notes", icon: <StickyNote />, title, about: "", words: text };
    });
    return [...cards, ...notes].map((place) => ({
      ...place,
      aliases: [place.id],
      key: `go ${place.id}`,
      choose: () => select([place.id]),
    }));
  }, [document, diagram, select]);

  return (search) =>
    entries.map((entry) => {
      const shown = `${entry.title} ${entry.about}`.toLowerCase();
      const hidden = wordsOf(search).find((word) => !shown.includes(word));
      const at = hidden ? entry.words.toLowerCase().indexOf(hidden) : -1;
      return at < 0 ? entry : { ...entry, about: `…${entry.words.slice(Math.max(0, at - LEAD), at + 5 * LEAD)}` };
    });
}

export function Finder({ desk, onClose }: { desk: Desk; onClose: () => void }) {
  return (
    <Chooser
      title="Find in this workflow"
      placeholder="Search names, expressions, prompts and notes"
      otherwise="No node or note has that text."
      entries={usePlaces(desk)}
      onClose={onClose}
    />
  );
}
