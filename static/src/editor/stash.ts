// Unsaved edits are kept in the browser. Each open editor writes under a key of its own and holds that key's lock,
// so an editor that opens later takes over exactly those whose tab has gone.

import type { JsonMap } from "../document/model";
import type { Path } from "../drafts/parts";
import { randomId } from "../drafts/saving";
import { download } from "../ui/download";
import { baseOf, type DraftEditor, type DraftState } from "./draft";

const EVERY_MS = 500;

export interface Owner {
  workspace: string;
  username: string;
}

interface Stash extends Pick<DraftState, "document" | "sent" | "typed"> {
  name: string;
  base: JsonMap;
  conflicts: Path[];
}

export const readStash = (key: string) => JSON.parse(localStorage.getItem(key) ?? "null") as Stash | null;

export const downloadUnsaved = (name: string, document: JsonMap) =>
  download(`${name}.json`, JSON.stringify(document, null, 2));

const prefixOf = ({ workspace, username }: Owner) => `flowyard.unsaved${JSON.stringify([workspace, username])}`;

/** For one workflow, or for all. */
const stashKeys = (owner: Owner, id = "") =>
  Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(owner) + id));

/** Over plain HTTP browsers have no locks. An open tab's edits may then be taken too, and merge with themselves. */
const withLock = (key: string, signal: AbortSignal | undefined, work: () => Promise<void>) =>
  isSecureContext ? navigator.locks.request(key, { signal }, work) : work();

export async function abandonedKeys(owner: Owner): Promise<string[]> {
  const { held = [] } = isSecureContext ? await navigator.locks.query() : {};
  return stashKeys(owner).filter((key) => !held.some(({ name }) => name === key));
}

export class Keeper {
  private readonly key;
  private timer: number | undefined;

  constructor(
    private readonly editor: DraftEditor,
    private readonly owner: Owner,
  ) {
    this.key = `${prefixOf(owner)}${editor.state.saved.id}/${randomId()}`;
  }

  /** Keeps the editor's unsaved edits until `finished`, and meanwhile gives it those that others left. */
  keep(finished: Promise<unknown>, closing: AbortSignal): void {
    const unsubscribe = this.editor.store.subscribe((now, before) => {
      if (now.sent !== before.sent || isClean(now)) this.write();
      else this.timer ??= setTimeout(this.write, EVERY_MS);
    });
    void withLock(this.key, undefined, () => finished.then(unsubscribe).then(this.write));
    for (const key of stashKeys(this.owner, this.editor.state.saved.id)) {
      withLock(key, closing, () => this.recover(key, closing)).catch((error: unknown) => {
        if (!closing.aborted) throw error;
      });
    }
  }

  write = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { saved, document, conflicts, sent, typed, isAtRisk = false } = this.editor.state;
    const stash: Stash = { name: saved.name, base: saved.document, document, conflicts, sent, typed };
    let fits = true;
    try {
      if (isClean(this.editor.state)) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, JSON.stringify(stash));
    } catch {
      fits = false;
    }
    if (fits === isAtRisk) this.editor.store.setState({ isAtRisk: !fits });
  };

  private async recover(key: string, closing: AbortSignal): Promise<void> {
    const { editor } = this;
    const stash = readStash(key);
    if (!stash) return;
    await editor.saver.refresh();
    // A conflict holds two values, so a second tab's edits wait until the first's are settled.
    while (!closing.aborted && (editor.state.status !== "saved" || (stash.typed && editor.state.typed))) {
      await nextChange(editor);
    }
    if (closing.aborted) return;
    editor.takeIn(baseOf(stash.base, stash.sent, editor.state.saved), stash.document, stash);
    if (stash.typed) editor.store.setState({ typed: stash.typed });
    localStorage.removeItem(key);
    this.write();
  }
}

const isClean = ({ status, typed }: DraftState) => status === "saved" && !typed;

const nextChange = ({ store }: DraftEditor) =>
  new Promise<void>((resolve) => {
    const unsubscribe = store.subscribe(() => {
      unsubscribe();
      resolve();
    });
  });
