import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useState, type ReactNode, type UIEvent } from "react";
import type { Searching } from "../../search/offers";
import { Dialog } from "../../ui/Dialog";
import { useTyping } from "../../ui/useTyping";
import "./chooser.css";

const PAGE = 60;
const QUIET_MS = 120;

export interface Entry {
  key: string;
  group: string;
  icon: ReactNode;
  title: string;
  about?: string;
  /** More text to be found by. */
  words?: string;
  /** Other names, which rank it as its own does. */
  aliases?: string[];
  /** The tool or workflow that it stands for, by which the server's search finds it. */
  subject?: string;
  aside?: ReactNode;
  choose: () => unknown;
}

interface Props {
  title: string;
  placeholder: string;
  /** Shown when nothing matches. */
  otherwise: string;
  entries: (search: string) => Entry[];
  /** For entries that have a subject. */
  server?: Searching;
  onClose: () => void;
}

/** A dialog in which one of a long list is found by typing. Only as much is drawn as has been scrolled to. */
export function Chooser({ title, placeholder, otherwise, entries, server, onClose }: Props) {
  const [ownWords, setOwnWords] = useState("");
  const [search, setSearch] = useTyping(server?.words ?? ownWords, server?.ask ?? setOwnWords, QUIET_MS);
  const [most, setMost] = useState(PAGE);
  const offered = entries(search);
  const isWaiting = server !== undefined && (search !== server.words || !server.hits);
  const bySubject = Map.groupBy(offered, ({ subject }) => subject);
  const hits = isWaiting || !search.trim() ? [] : (server?.hits ?? []).flatMap((name) => bySubject.get(name) ?? []);
  // What matches by name shows at once, and stays where it is when the server's hits follow.
  const found = [...new Set([...matching(offered, search), ...hits])];

  function showMore({ currentTarget: list }: UIEvent) {
    const isNearEnd = list.scrollHeight - list.scrollTop < 2 * list.clientHeight;
    if (!isNearEnd) return;
    if (most <= found.length) setMost(most + PAGE);
    if (most + PAGE > found.length) server?.loadMore();
  }

  function type(text: string) {
    setSearch(text);
    setMost(PAGE);
  }

  function choose(entry: Entry) {
    onClose();
    entry.choose();
  }

  return (
    <Dialog title={title} wide onClose={onClose}>
      <Command className="chooser" label={placeholder} shouldFilter={false} vimBindings={false} loop>
        <div className="chooser-search row">
          <Search />
          <Command.Input placeholder={placeholder} value={search} onValueChange={type} />
        </div>
        {found.length === 0 && <p className="chooser-empty">{isWaiting ? "Searching…" : otherwise}</p>}
        <Command.List hidden={found.length === 0} onScroll={showMore}>
          {[...Map.groupBy(found.slice(0, most), ({ group }) => group)].map(([group, entries]) => (
            <Command.Group key={group} heading={group}>
              {entries.map((entry) => (
                <Command.Item key={entry.key} value={entry.key} onSelect={() => choose(entry)}>
                  {entry.icon}
                  <span className="grow">
                    <strong className="truncate">{entry.title}</strong>
                    {entry.about && <span className="truncate">{entry.about}</span>}
                  </span>
                  {entry.aside}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}

export const wordsOf = (search: string) => search.toLowerCase().split(/\s+/).filter(Boolean);

/** Entries that have every word, those with it in their name first. */
function matching(entries: Entry[], search: string): Entry[] {
  const words = wordsOf(search);
  if (words.length === 0) return entries;
  const phrase = words.join(" ");
  const has = (text: string) => words.every((word) => text.includes(word));
  const ranked = entries.flatMap((entry) => {
    const name = entry.title.toLowerCase();
    const all = `${name} ${entry.group} ${entry.about ?? ""} ${entry.words ?? ""}`.toLowerCase();
    const isAlias = entry.aliases?.includes(phrase) ?? false;
    const rank = [name === phrase, isAlias, name.startsWith(phrase), has(name), has(all)].indexOf(true);
    return rank < 0 ? [] : [{ entry, rank }];
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry);
}
