import { useState } from "react";
import type { JsonMap } from "../document/model";

export function freeKey(map: JsonMap, stem: string): string {
  let name = stem;
  for (let number = 2; Object.hasOwn(map, name); number++) name = `${stem}${number}`;
  return name;
}

/** For a map whose keys the user names. A renamed row keeps its identity, and with it the focus and its mode. */
export function useRows(map: JsonMap) {
  const [ids, setIds] = useState<ReadonlyMap<string, string>>(new Map());
  const [added, setAdded] = useState<string>();
  const fresh = (name: string) => `${name} ${Math.random()}`;
  return {
    added,
    idOf: (name: string) => ids.get(name) ?? name,
    add(stem = "field"): string {
      const name = freeKey(map, stem);
      setIds(new Map(ids).set(name, fresh(name)));
      setAdded(name);
      return name;
    },
    renamed(from: string, to: string): JsonMap {
      if (Object.hasOwn(map, to)) throw new Error(`There is already a "${to}".`);
      setIds(new Map(ids).set(to, ids.get(from) ?? from).set(from, fresh(from)));
      return Object.fromEntries(Object.entries(map).map(([name, value]) => [name === from ? to : name, value]));
    },
  };
}
