import { useQuery } from "@tanstack/react-query";
import { Download, FileBraces, FileSpreadsheet, ScrollText, Search } from "lucide-react";
import { useSearchParams } from "wouter";
import { body, client } from "../api/client";
import { useSearchedPages } from "../api/pages";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { useTyping } from "../ui/useTyping";
import { actionText, AuditTable } from "./AuditTable";

const TYPING_MS = 200;

/** Days are the reader's own, and the last one counts in full. */
function startOf(day: string, daysLater = 0): string {
  const moment = new Date(`${day}T00:00`);
  moment.setDate(moment.getDate() + daysLater);
  return Number.isNaN(moment.getTime()) ? "" : moment.toISOString();
}

export function AuditLog() {
  const [address, setAddress] = useSearchParams();
  const given = (name: string) => address.get(name) ?? "";
  const change = (name: string, value: string) =>
    setAddress(withoutEmpty({ ...Object.fromEntries(address), [name]: value }), { replace: true });
  const [target, setTarget] = useTyping(given("target"), (text) => change("target", text), TYPING_MS);
  const filters = withoutEmpty({
    target: given("target"),
    action: given("action"),
    by: given("by"),
    since: startOf(given("from")),
    until: startOf(given("to"), 1),
  });
  const entries = useSearchedPages(["access", "audit", filters], (cursor) =>
    body(client.GET("/api/v1/audit", { params: { query: { ...filters, cursor } } })),
  );
  const choices = useQuery({
    queryKey: ["access", "audit-choices"],
    queryFn: () => body(client.GET("/api/v1/audit/choices")),
  }).data;
  const download = (format: string) =>
    location.assign(`/api/v1/audit/export?${new URLSearchParams({ ...filters, format }).toString()}`);
  const bound = (name: string) => ({
    className: "input",
    value: given(name),
    onChange: (event: { target: { value: string } }) => change(name, event.target.value),
  });
  return (
    <>
      <div className="row audit-filters" role="search">
        <label className="input row search-box">
          <Search />
          <input
            type="search"
            aria-label="Search by name"
            placeholder="Search by name"
            value={target}
            onChange={(event) => setTarget(event.target.value)}
          />
        </label>
        <select aria-label="What happened" {...bound("action")}>
          <option value="">Anything</option>
          <ActionOptions actions={choices?.actions ?? []} />
        </select>
        <select aria-label="Who" {...bound("by")}>
          <option value="">Anyone</option>
          {choices?.people.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <span className="row faint">
          <input type="date" aria-label="First day" max="9998-12-31" {...bound("from")} />
          to
          <input type="date" aria-label="Last day" max="9998-12-31" {...bound("to")} />
        </span>
        <Menu trigger={<Button icon={Download}>Export</Button>}>
          <p className="menu-user faint">Every entry that matches</p>
          <MenuItem icon={FileSpreadsheet} onSelect={() => download("csv")}>
            CSV, for a spreadsheet
          </MenuItem>
          <MenuItem icon={FileBraces} onSelect={() => download("json")}>
            JSON
          </MenuItem>
        </Menu>
      </div>
      {!entries.data && <Unloaded queries={[entries]} rows={5} />}
      {entries.data?.length === 0 && (
        <div className="sheet">
          <Empty icon={ScrollText} title="Nothing matches">
            Changes, deployments and decisions are listed here, however they were made.
          </Empty>
        </div>
      )}
      {!!entries.data?.length && <AuditTable entries={entries.data} />}
      <MorePages of={entries} />
    </>
  );
}

function ActionOptions({ actions }: { actions: string[] }) {
  const nouns = new Set(actions.map((action) => action.replace(/\..*/, "")));
  return [...nouns].map((noun) => (
    <optgroup key={noun} label={actionText(noun)}>
      <option value={noun}>{actionText(noun)}: anything</option>
      {actions
        .filter((action) => action.startsWith(`${noun}.`))
        .map((action) => (
          <option key={action} value={action}>
            {actionText(action)}
          </option>
        ))}
    </optgroup>
  ));
}

const withoutEmpty = (values: Record<string, string>) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value));
