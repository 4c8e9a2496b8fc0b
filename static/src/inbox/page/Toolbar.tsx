import { Keyboard, ListFilter, Search } from "lucide-react";
import { useState } from "react";
import { mapValues } from "../../forms/schema";
import { useWorkflowChoices } from "../../search/workflowChoices";
import { Button, IconButton } from "../../ui/Button";
import { ExportMenu } from "../../ui/ExportMenu";
import { Segments } from "../../ui/Segments";
import { useTyping } from "../../ui/useTyping";
import { KINDS } from "../kinds";
import { useCounts } from "../queries";
import { DEADLINES, ORDERS, useAddress, VIEWS, type View } from "./address";
import { Shortcuts } from "./keys";

const TYPING_MS = 200;

export function Heading() {
  const { filters, change } = useAddress();
  const counts: Partial<Record<string, number>> = useCounts().data ?? {};
  const [showsKeys, setShowsKeys] = useState(false);
  const short = new Intl.NumberFormat("en", { notation: "compact" });
  const choices = mapValues(VIEWS, (name, view) => (counts[view] ? `${name} · ${short.format(counts[view])}` : name));
  return (
    <header className="inbox-heading row">
      <h1>Inbox</h1>
      <Segments<View>
        label="View"
        choices={choices}
        value={filters.view}
        onChange={(view) => change({ view, request: "" })}
      />
      <span className="grow" />
      <IconButton label="Keyboard shortcuts" icon={Keyboard} data-press-key="?" onClick={() => setShowsKeys(true)} />
      <ExportMenu
        about={`Who decided what, in ${filters.workflow ?? "every workflow"}`}
        path="/api/v1/inbox/history/export"
        filters={{ workflow: filters.workflow ?? "" }}
      />
      {showsKeys && <Shortcuts onClose={() => setShowsKeys(false)} />}
    </header>
  );
}

export function Finder() {
  const { filters, change } = useAddress();
  const isFiltered = !!(filters.kind ?? filters.workflow ?? filters.due ?? filters.order);
  const [isOpen, setOpen] = useState(isFiltered);

  function toggle() {
    if (isOpen && isFiltered) change({ kind: "", workflow: "", due: "", order: "" });
    setOpen(!isOpen);
  }

  return (
    <div className="inbox-finder" role="search">
      <SearchField />
      <Button icon={ListFilter} aria-pressed={isOpen} onClick={toggle}>
        Filter
      </Button>
      {isOpen && <Choices />}
    </div>
  );
}

function SearchField() {
  const { filters, change } = useAddress();
  const [text, setTyped] = useTyping(filters.q, (q) => change({ q, request: "" }), TYPING_MS);
  return (
    <label className="inbox-search">
      <Search />
      <input
        value={text}
        className="input"
        type="search"
        aria-label="Search requests"
        placeholder="Search"
        maxLength={200}
        data-focus-key="/"
        onChange={({ target }) => setTyped(target.value)}
      />
    </label>
  );
}

function Choices() {
  const { filters, change } = useAddress();
  const { choices, finder } = useWorkflowChoices(filters.workflow, (workflow) => change({ workflow, request: "" }));
  const usual = filters.view === "done" ? "newest" : "oldest";
  const lists = [
    ["kind", "Kind", { "": "Any kind", ...mapValues(KINDS, ({ name }) => name) }],
    ["workflow", "Workflow", { "": "Any workflow", ...Object.fromEntries(choices) }],
    ["due", "Deadline", { "": "Any deadline", ...DEADLINES }],
    ["order", "Order", ORDERS],
  ] as const;
  return (
    <div className="inbox-filters">
      {lists.map(([name, label, options]) => (
        <div key={name} className="findable">
          <select
            className="input"
            aria-label={label}
            value={filters[name] ?? (name === "order" ? usual : "")}
            onChange={({ target }) => change({ [name]: target.value, request: "" })}
          >
            {Object.entries<string>(options).map(([value, text]) => (
              <option key={value} value={value}>
                {text}
              </option>
            ))}
          </select>
          {name === "workflow" && finder}
        </div>
      ))}
    </div>
  );
}
