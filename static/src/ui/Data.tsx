import { useState } from "react";
import { Fold } from "./Fold";
import { count } from "./text";

const ENTRIES_AT_ONCE = 100;
const CHARACTERS_AT_ONCE = 4000;
const SMALL = 12;

/** Any JSON value as a tree. Only what is unfolded is drawn, and text is only ever text. */
export function Data({ value, unfolded }: { value: unknown; unfolded?: boolean }) {
  const levels = unfolded ? Infinity : 2;
  return (
    <div className="data">{isBranch(value) ? <Entries of={value} levels={levels} /> : <Leaf value={value} />}</div>
  );
}

const isBranch = (value: unknown): value is object =>
  typeof value === "object" && value !== null && Object.keys(value).length > 0;

function Entries({ of: branch, levels }: { of: object; levels: number }) {
  const [shown, setShown] = useState(ENTRIES_AT_ONCE);
  const entries = Object.entries(branch as Record<string, unknown>);
  return (
    <div className="data-entries">
      {entries.slice(0, shown).map(([name, value]) => (
        <Entry key={name} name={Array.isArray(branch) ? `[${name}]` : name} value={value} levels={levels} />
      ))}
      {entries.length > shown && (
        <button type="button" className="link" onClick={() => setShown(shown * 2)}>
          Show more of {entries.length.toLocaleString()}
        </button>
      )}
    </div>
  );
}

function Entry({ name, value, levels }: { name: string; value: unknown; levels: number }) {
  const key = <span className="data-key">{name}</span>;
  if (!isBranch(value)) {
    return (
      <>
        {key}
        <Leaf value={value} />
      </>
    );
  }
  const size = Object.keys(value).length;
  if (Array.isArray(value) && size <= SMALL && !value.some(isBranch)) {
    return (
      <>
        {key}
        <ul className="data-list">
          {value.map((item: unknown, index) => (
            <li key={index}>
              <Leaf value={item} />
            </li>
          ))}
        </ul>
      </>
    );
  }
  const summary = (
    <>
      {key}
      <span className="faint">{count(size, Array.isArray(value) ? "item" : "field")}</span>
    </>
  );
  // A conversation's messages would bury the rest of an agent's output.
  const startOpen = levels === Infinity || (levels > 0 && size <= SMALL && name !== "messages");
  return (
    <Fold summary={summary} startOpen={startOpen}>
      <Entries of={value} levels={levels - 1} />
    </Fold>
  );
}

/** A value on its own. A list or a map that holds anything is only counted. */
export function Leaf({ value, atOnce = CHARACTERS_AT_ONCE }: { value: unknown; atOnce?: number }) {
  const [shown, setShown] = useState(atOnce);
  if (isBranch(value)) {
    return <span className="faint">{count(Object.keys(value).length, Array.isArray(value) ? "item" : "field")}</span>;
  }
  if (typeof value !== "string" || value === "") {
    return <code className="data-literal">{JSON.stringify(value ?? null)}</code>;
  }
  return (
    <span className="prose">
      {value.slice(0, shown)}
      {value.length > shown && (
        <button type="button" className="link" onClick={() => setShown(Math.max(shown * 4, CHARACTERS_AT_ONCE))}>
          … show more of {count(value.length, "character")}
        </button>
      )}
    </span>
  );
}
