import { useMemo, useState } from "react";
import { asMap, isMap } from "../../document/model";
import { accessor } from "../../forms/known";
import { Leaf } from "../../ui/Data";
import { count } from "../../ui/text";
import { Rows } from "./Rows";

const ROWS_SAMPLED = 500;
const MOST_COLUMNS = 60;
const MOST_LISTS = 30;

/** The lists in a value, by the path to each. */
function listsIn(value: unknown, path = "", depth = 0): [string, unknown[]][] {
  if (Array.isArray(value)) return [[path, value]];
  const entries = depth < 3 ? Object.entries(asMap(value)).slice(0, MOST_COLUMNS) : [];
  return entries.flatMap(([key, inner]) => listsIn(inner, path + accessor(key), depth + 1)).slice(0, MOST_LISTS);
}

/** A list of maps as rows and columns. A map is one row, unless it holds such a list. */
export function Table({ label, value }: { label: string; value: unknown }) {
  const lists = useMemo(() => new Map([["", [value]], ...listsIn(value)]), [value]);
  const [chosen, choose] = useState<string>();
  const likeliest = [...lists].find(([path, list]) => path && path !== ".messages" && isMap(list[0]))?.[0] ?? "";
  const path = chosen !== undefined && lists.has(chosen) ? chosen : likeliest;
  const list = lists.get(path) ?? [];
  const keys = [...new Set(list.slice(0, ROWS_SAMPLED).flatMap((item) => Object.keys(asMap(item))))];
  const columns = keys.slice(0, MOST_COLUMNS);

  const head = (
    <div className="table-head" role="row" aria-rowindex={1}>
      {["#", ...(columns.length > 0 ? columns : ["Value"])].map((name, index) => (
        <span key={index} role="columnheader" className="truncate">
          {name}
        </span>
      ))}
    </div>
  );

  function row(index: number) {
    const item = list[index];
    const cells = isMap(item) && columns.length > 0 ? columns.map((column) => item[column]) : [item];
    return (
      <>
        <span role="rowheader">{index}</span>
        {cells.map((cell, at) => (
          <span key={at} role="cell">
            {cell !== undefined && <Leaf value={cell} atOnce={80} />}
          </span>
        ))}
      </>
    );
  }

  return (
    <>
      <div className="data-bar row">
        {lists.size > 1 && (
          <select className="mode" aria-label="Rows" value={path} onChange={({ target }) => choose(target.value)}>
            {[...lists.keys()].map((option) => (
              <option key={option} value={option}>
                {option.replace(/^\./, "") || "The whole value"}
              </option>
            ))}
          </select>
        )}
        <span className="faint">
          {count(list.length, "row")}
          {keys.length > columns.length && `, the first ${MOST_COLUMNS} columns of ${keys.length.toLocaleString()}`}
        </span>
      </div>
      <Rows key={path} className="table" label={label} count={list.length} rowHeight={31} head={head} row={row} />
    </>
  );
}
