import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useState } from "react";
import { useCatalogue } from "../api/catalogue";
import type { NodeType } from "../api/types";
import { Glyph } from "../canvas/Glyph";
import type { Catalogue } from "../document/routes";
import { Dialog } from "../ui/Dialog";
import { withoutMarks } from "../ui/text";
import { SHORT_NAMES, type Choice } from "./starters";

const FAMILIES: Record<NodeType["family"], string> = {
  model: "Models",
  human: "People",
  effect: "Actions",
  code: "Code",
  logic: "Logic",
  container: "Repeat and reuse",
  wait: "Waiting",
};

interface Entry extends Choice {
  group: string;
  title: string;
  about: string;
}

const firstSentence = (text: string) => withoutMarks(text).split(/(?<=\.)\s/)[0];

function entriesOf({ types, tools, workflows }: Catalogue, own: string): Entry[] {
  const nodeTypes = Object.entries(FAMILIES).flatMap(([family, group]) =>
    [...types.values()]
      .filter((type) => type.family === family)
      .map(({ type, title, description }) => {
        return { group, type, title, label: title, idStem: SHORT_NAMES[type] ?? type, about: description };
      }),
  );
  const calls = tools.map(({ name, description }) => {
    const label = name.slice(name.indexOf("/") + 1);
    return { group: "Tools", type: "tool-call", title: name, label, idStem: label, about: description, tool: name };
  });
  const children = workflows
    .filter(({ name, latestVersion }) => latestVersion !== null && name !== own)
    .map(({ name, title, description }) => {
      const group = "Published workflows";
      return { group, type: "child-workflow", title, label: title, idStem: name, about: description, workflow: name };
    });
  return [...nodeTypes, ...calls, ...children];
}

/** Entries that have every word, those with it in their name first. */
function matching(entries: Entry[], search: string): Entry[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const rank = ({ title }: Entry) => (title.toLowerCase().startsWith(words.join(" ")) ? 0 : has(title) ? 1 : 2);
  const found = entries.filter(({ title, type, group, about }) => has(`${title} ${type} ${group} ${about}`));
  return found.sort((a, b) => rank(a) - rank(b));
}

interface Props {
  workflow: string;
  /** The label of the node that the new one will follow. */
  after: string | undefined;
  onPick: (choice: Choice) => void;
  onClose: () => void;
}

export function NodePicker({ workflow, after, onPick, onClose }: Props) {
  const catalogue = useCatalogue();
  const [search, setSearch] = useState("");
  const groups = Map.groupBy(matching(entriesOf(catalogue, workflow), search), ({ group }) => group);
  return (
    <Dialog title={after ? `Add a node after ${after}` : "Add a node"} wide onClose={onClose}>
      <Command className="picker" label="Search nodes and tools" shouldFilter={false} loop>
        <div className="picker-search row">
          <Search />
          <Command.Input placeholder="Search nodes and tools" value={search} onValueChange={setSearch} />
        </div>
        <Command.List>
          <Command.Empty>Nothing matches. Admins add tools under Admin, as toolsets.</Command.Empty>
          {[...groups].map(([group, entries]) => (
            <Command.Group key={group} heading={group}>
              {entries.map((entry) => {
                const key = `${group} ${entry.tool ?? entry.idStem}`;
                return (
                  <Command.Item key={key} value={key} onSelect={() => onPick(entry)}>
                    <Glyph type={catalogue.types.get(entry.type)} />
                    <span className="grow">
                      <strong className="truncate">{entry.title}</strong>
                      <span className="faint truncate">{firstSentence(entry.about)}</span>
                    </span>
                  </Command.Item>
                );
              })}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
