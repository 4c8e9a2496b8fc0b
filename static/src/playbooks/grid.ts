// Gives each step a cell: a column right of all that lead to it, and for a false branch a row below its conditional.

import { stepsOf, type DocumentNode, type JsonMap } from "../document/model";
import { END, linksOf, type Link, type Route } from "./flow";

export const START = "$start";

export interface Cell {
  id: string;
  /** The start and the ends have none. */
  step?: DocumentNode;
  /** Of an end: the target that it stands for, if that is no step. */
  missing?: string;
  column: number;
  row: number;
  out: Way[];
}

export interface Way {
  from: Cell;
  route: Route;
  to: Cell;
  isBack: boolean;
}

const newCell = (id: string, more?: Partial<Cell>): Cell => ({ id, column: 0, row: -1, out: [], ...more });

export function placeSteps(document: JsonMap): Cell[] {
  const cells = connected(document);
  const order = inFlowOrder(cells);
  for (const cell of order) {
    for (const { to } of forward(cell)) to.column = Math.max(to.column, cell.column + 1);
  }
  assignRows(order);
  return order;
}

const forward = (cell: Cell) => cell.out.filter(({ isBack }) => !isBack);

/** Each branch that finishes has an end of its own, so that no line has to cross the canvas to reach one. */
function connected(document: JsonMap): Cell[] {
  const steps = new Map<string, Cell>();
  for (const step of stepsOf(document)) {
    if (!steps.has(step.id) && !step.id.startsWith("$")) steps.set(step.id, newCell(step.id, { step }));
  }
  const start = newCell(START);
  const first: Link = { from: START, route: "next", to: steps.keys().next().value ?? END };
  for (const { from: source, route, to: target } of [first, ...linksOf(document)]) {
    const from = source === START ? start : steps.get(source);
    if (!from || from.out.some((way) => way.route === route)) continue;
    const to = steps.get(target) ?? newCell(`${END}:${source}:${route}`, target === END ? {} : { missing: target });
    from.out.push({ from, route, to, isBack: false });
  }
  return [start, ...steps.values()];
}

/** Marks the ways that close a cycle. Along all others, a cell comes before those that it leads to. */
function inFlowOrder(cells: Cell[]): Cell[] {
  const [open, done] = [new Set<Cell>(), new Set<Cell>()];
  function visit(cell: Cell) {
    if (done.has(cell)) return;
    open.add(cell);
    for (const way of cell.out) {
      way.isBack = open.has(way.to);
      if (!way.isBack) visit(way.to);
    }
    open.delete(cell);
    done.add(cell);
  }
  cells.forEach(visit);
  return [...done].reverse();
}

function assignRows(order: Cell[]): void {
  const askers = Map.groupBy(
    order.flatMap(forward).filter(({ route }) => route === "false"),
    ({ to }) => to,
  );
  const taken: [from: number, to: number][][] = [];

  function lay(head: Cell, below: number, leftmost: number) {
    const chain = [head];
    for (const cell of chain) {
      const next = forward(cell).find(({ route }) => route !== "false")?.to;
      if (next && next.row < 0 && !askers.has(next)) chain.push(next);
    }
    const rightmost = (chain.at(-1) ?? head).column;
    let row = below + 1;
    while (taken[row]?.some(([from, to]) => from <= rightmost && leftmost <= to)) row++;
    (taken[row] ??= []).push([leftmost, rightmost]);
    for (const cell of chain) cell.row = row;
    // The last conditional's branch lies nearest, so that those of earlier ones pass under it without crossing.
    for (const { to } of chain.toReversed().flatMap(forward)) layBranch(to);
  }

  function layBranch(head: Cell) {
    const above = askers.get(head)?.map(({ from }) => from) ?? [];
    if (head.row >= 0 || above.some(({ row }) => row < 0)) return;
    const [rows, columns] = [above.map(({ row }) => row), above.map(({ column }) => column)];
    lay(head, Math.max(-1, ...rows), Math.min(head.column, ...columns));
  }

  // The start first. What it does not reach goes under everything else.
  for (const cell of [...order.filter(({ id }) => id === START), ...order]) {
    if (cell.row < 0) lay(cell, taken.length - 1, cell.column);
  }
}
