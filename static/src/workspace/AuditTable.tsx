import { Link } from "wouter";
import type { components } from "../api/schema";
import { sentence } from "../ui/text";

type Entry = components["schemas"]["AuditEntryOut"];

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const PAGES: Partial<Record<string, string>> = {
  workflow: "workflows",
  deployment: "deployments",
  run: "runs",
  request: "inbox",
};
const UUID = /^([\da-f]{8})-[\da-f-]{27}$/;

export const actionText = (action: string) => sentence(action.replace(".", " "));

export function AuditTable({ entries }: { entries: Entry[] }) {
  return (
    <div className="sheet audit-sheet">
      <table aria-label="Audit log">
        <thead>
          <tr className="caption">
            <th>When</th>
            <th>Who</th>
            <th>What</th>
            <th>Details</th>
          </tr>
        </thead>
        <tbody>
          {entries.map((entry) => (
            <tr key={entry.id}>
              <td className="faint">
                <time dateTime={entry.at}>{WHEN.format(new Date(entry.at))}</time>
              </td>
              <td>
                {entry.by || <span className="faint">On the server</span>}
                {entry.token && (
                  <span className="faint">
                    {" "}
                    · {entry.via === "agent" && "agent "}token {entry.token}
                  </span>
                )}
              </td>
              <td>
                {actionText(entry.action)} <Target {...entry} />
              </td>
              <td>
                <Details {...entry} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Target({ action, target }: Entry) {
  const [noun = "", deed] = action.split(".");
  const name = <strong title={target}>{shown(target)}</strong>;
  if (!PAGES[noun] || deed === "deleted") return name;
  return (
    <Link className="inline-link" href={`/${PAGES[noun]}/${encodeURIComponent(target)}`}>
      {name}
    </Link>
  );
}

function Details({ details }: Entry) {
  return (
    <dl>
      {Object.entries(details).map(([name, value]) => (
        <div key={name}>
          <dt className="faint">{sentence(name)}</dt> <dd>{shown(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

function shown(value: unknown): string {
  if (typeof value === "string") return value.replace(UUID, "$1");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(shown).join(", ") || "none";
  if (value === null) return "none";
  if (typeof value !== "object") return JSON.stringify(value);
  return Object.entries(value)
    .map(([name, inner]) => `${name}: ${shown(inner)}`)
    .join("; ");
}
