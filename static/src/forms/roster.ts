// The fields that are on show, so that a problem can be put on its field and data can be sent to one.

import { createContext, useContext, useEffect, useId, useRef, type ReactNode } from "react";
import { createStore } from "zustand";

export type Path = (string | number)[];

export interface Listed {
  id: string;
  path: Path;
  label: string;
  /** Puts in an expression that reads some data. */
  take?: (reference: string) => void;
}

export const createRoster = () => createStore<{ fields: Listed[] }>(() => ({ fields: [] }));

export const RosterContext = createContext<ReturnType<typeof createRoster> | undefined>(undefined);

/** What to show under each field, by its id in the roster. */
export const MarksContext = createContext<ReadonlyMap<string, ReactNode>>(new Map());

/** Lists a field for as long as it is on show, and gives its marks. */
export function useListing(path: Path | undefined, label: string, take?: Listed["take"]): ReactNode {
  const id = useId();
  const roster = useContext(RosterContext);
  const latest = useRef(take);
  const [place, takes] = [path && JSON.stringify(path), take !== undefined];
  useEffect(() => {
    latest.current = take;
  });
  useEffect(() => {
    if (!roster || !place) return;
    const pass = (reference: string) => latest.current?.(reference);
    const field = { id, label, path: JSON.parse(place) as Path, take: takes ? pass : undefined };
    roster.setState(({ fields }) => ({ fields: [...fields, field] }));
    return () => roster.setState(({ fields }) => ({ fields: fields.filter((other) => other !== field) }));
  }, [roster, id, place, label, takes]);
  return useContext(MarksContext).get(id);
}

export const inside = (path: Path | undefined, ...keys: Path) => path && [...path, ...keys];

/** The innermost field that holds this place. */
export const fieldHolding = (fields: Listed[], place: Path) =>
  fields
    .filter(({ path }) => path.every((key, index) => key === place[index]))
    .sort((a, b) => b.path.length - a.path.length)[0];
