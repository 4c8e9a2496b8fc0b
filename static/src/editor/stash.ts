// Unsaved edits are kept per tab, so that two tabs on one workflow never take each other's.

import type { JsonMap } from "../document/model";

interface Stash {
  revision: number;
  document: JsonMap;
  sent: JsonMap | undefined;
}

const keyOf = (name: string) => `flowyard.unsaved.${name}`;

export const readStash = (name: string) => JSON.parse(sessionStorage.getItem(keyOf(name)) ?? "null") as Stash | null;

export const dropStash = (name: string) => sessionStorage.removeItem(keyOf(name));

export function writeStash(name: string, stash: Stash): void {
  try {
    sessionStorage.setItem(keyOf(name), JSON.stringify(stash));
  } catch {
    // Too big for the browser's quota. Saving must still go ahead, and leaving still warns.
    dropStash(name);
  }
}
