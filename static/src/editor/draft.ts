// The draft being edited. No edit is dropped unless the user says so.

import { produce } from "immer";
import { toast } from "sonner";
import { createStore } from "zustand";
import type { Draft } from "../api/types";
import type { JsonMap } from "../document/model";
import { adopt, differing } from "../drafts/adopt";
import { History } from "../drafts/history";
import { clashingIds, merge, withIds, type Merged } from "../drafts/merge";
import { sharing, type Path } from "../drafts/parts";
import { Saver } from "../drafts/saving";

export interface Sent {
  id: string;
  document: JsonMap;
}

export interface DraftState {
  /** What the server last confirmed. */
  saved: Draft;
  document: JsonMap;
  /** With "conflict", all but the conflicts is saved. */
  status: "saved" | "saving" | "offline" | "refused" | "conflict";
  /** Why a save was refused. */
  reason?: string;
  /** Where `document` keeps the user's value and `saved` someone else's, until the user chooses. */
  conflicts: Path[];
  /** A save that has not been confirmed. */
  sent?: Sent;
  /** YAML that is not part of the document yet, and the document that it was made from. */
  typed?: { text: string; base: JsonMap };
  /** The new ids that the latest merge gave to the user's nodes. */
  renamed?: ReadonlyMap<string, string>;
  /** The browser has no room for a copy of the unsaved edits. */
  isAtRisk?: boolean;
  isDeleted?: boolean;
  isOpen: boolean;
  canUndo: boolean;
  canRedo: boolean;
}

/** What edits build on: a save that was never confirmed counts if it turns out to have arrived. */
export const baseOf = (confirmed: JsonMap, sent: Sent | undefined, latest: Draft) =>
  sent && latest.saveIds.includes(sent.id) ? sent.document : confirmed;

export class DraftEditor {
  readonly store;
  readonly saver;
  private readonly history = new History();

  constructor(saved: Draft) {
    const start = { saved, document: saved.document, conflicts: [], isOpen: false, ...this.history.abilities };
    this.store = createStore<DraftState>(() => ({ ...start, status: "saved" }));
    this.saver = new Saver(this);
  }

  get state(): DraftState {
    return this.store.getState();
  }

  /** Consecutive edits under one key, such as typing in a field, are undone together. */
  edit(change: (document: JsonMap) => void, key?: string): void {
    const changed = produce(this.state.document, (document) => {
      change(document);
    });
    this.replace(changed, key);
  }

  replace(document: JsonMap, key?: string): void {
    if (document === this.state.document) return;
    this.history.record(this.state.document, document, key);
    this.show({ document });
  }

  /** Takes in edits that were made to an earlier state of the document. */
  takeIn(base: JsonMap, edited: JsonMap, { key, conflicts = [] }: { key?: string; conflicts?: Path[] }): void {
    const now = this.state.document;
    const merged = merge(base, withIds(edited, clashingIds(base, edited, now)), now);
    const document = sharing(now, merged.document);
    if (document === now) return;
    this.history.record(now, document, key);
    this.show({ document, conflicts: [...this.state.conflicts, ...conflicts, ...merged.conflicts] });
  }

  undo = (): void => this.travel(this.history.undo(this.state.document));
  redo = (): void => this.travel(this.history.redo(this.state.document));

  /** Either choice can be undone, which gives the other. */
  choose(side: "mine" | "theirs", paths: Path[]): void {
    const { document: mine, saved, conflicts } = this.state;
    const theirs = adopt(mine, saved.document, paths);
    const [before, document] = side === "mine" ? [theirs, mine] : [mine, theirs];
    this.history.record(before, document);
    this.show({ document, conflicts: conflicts.filter((path) => !paths.includes(path)) });
  }

  /** Saves now, after any save under way, and tells whether the server has everything. */
  async save(): Promise<boolean> {
    await this.saver.save();
    return this.state.status === "saved";
  }

  /** For what acts on the server's copy, which must then be what the user sees. */
  async requireSaved(): Promise<void> {
    if (this.state.typed) throw new Error("Some YAML is not applied yet. Mend or discard it first.");
    if (await this.save()) return;
    if (this.state.status === "conflict")
      throw new Error("Some edits conflict with others. Choose between them first.");
    throw new Error("Your latest edits are not saved yet. Try again once they are.");
  }

  /** What may be saved. */
  uncontested(): JsonMap {
    const { document, saved, conflicts } = this.state;
    return adopt(document, saved.document, conflicts);
  }

  /** The server now has all that may be saved of `shown`. */
  confirm(saved: Draft, shown: DraftState): void {
    const { document, conflicts } = this.state;
    const isBehind = document !== shown.document || conflicts !== shown.conflicts;
    const status = isBehind ? "saving" : conflicts.length > 0 ? "conflict" : "saved";
    this.store.setState({ saved, sent: undefined, status });
  }

  /** Merges in a later reading of the draft. */
  receive(latest: Draft): void {
    const { saved: old, sent, document: mine, conflicts, status } = this.state;
    const base = baseOf(old.document, sent, latest);
    const saved = { ...latest, document: sharing(base, latest.document) };
    // An unconfirmed save can still arrive while the revision that it names is the latest.
    const news = { saved, sent: latest.revision === old.revision ? sent : undefined };
    if (status === "saved") this.store.setState({ ...news, document: sharing(mine, saved.document) });
    else if (saved.document === old.document) this.store.setState(news);
    else {
      const renamed = clashingIds(base, mine, saved.document);
      this.history.rewrite((document) => withIds(document, renamed));
      const merged = merge(base, withIds(mine, renamed), saved.document);
      this.show({ ...news, renamed, document: merged.document, conflicts: [...conflicts, ...merged.conflicts] });
    }
  }

  private travel(merged: Merged | undefined): void {
    if (!merged) return;
    if (merged.conflicts.length > 0) toast("What someone else has changed since was left as it is");
    this.show({ document: merged.document });
  }

  private show(change: Partial<DraftState>): void {
    const { document, saved, conflicts, status } = { ...this.state, ...change };
    this.store.setState({
      ...change,
      ...this.history.abilities,
      conflicts: differing(conflicts, document, saved.document),
      status: status === "offline" ? status : "saving",
    });
    this.saver.saveSoon();
  }
}
