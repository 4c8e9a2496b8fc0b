// The draft being edited, and its saving. No edit is dropped unless the user says so.

import { produce } from "immer";
import { createStore } from "zustand";
import { ApiError, body, client } from "../api/client";
import type { Draft } from "../api/types";
import type { JsonMap } from "../document/model";
import { patchBetween } from "../document/patch";
import { dropStash, readStash, writeStash } from "./stash";

const QUIET_MS = 400;
const RETRY_MS = 2000;

export interface DraftState {
  /** What the server last confirmed. */
  saved: Draft;
  document: JsonMap;
  status: "saved" | "saving" | "offline" | "refused" | "conflict";
  /** Why a save was refused. */
  reason?: string;
  /** Rises when the document is replaced whole, so that forms start afresh. */
  epoch: number;
  isOpen: boolean;
  canUndo: boolean;
  canRedo: boolean;
}

export const fetchDraft = (name: string) =>
  body(client.GET("/api/v1/workflows/{name}/draft", { params: { path: { name } } }));

const isSame = (a: JsonMap, b: JsonMap) => patchBetween(a, b).length === 0;

export class DraftEditor {
  readonly store;
  private past: JsonMap[] = [];
  private future: JsonMap[] = [];
  private lastKey: string | undefined;
  private timer: number | undefined;
  private saving = Promise.resolve();
  /** The revision that the unsaved edits build on. */
  private base: number;
  /** The last document sent. If the reply was lost, the server may have it all the same. */
  private sent: JsonMap | undefined;

  constructor(saved: Draft) {
    const stash = readStash(saved.name);
    const unsaved = stash && !isSame(saved.document, stash.document) ? stash : undefined;
    const wasOurs = unsaved?.sent !== undefined && isSame(saved.document, unsaved.sent);
    this.base = unsaved && !wasOurs ? unsaved.revision : saved.revision;
    this.store = createStore<DraftState>(() => ({
      saved,
      document: unsaved?.document ?? saved.document,
      status: !unsaved ? "saved" : this.base === saved.revision ? "saving" : "conflict",
      epoch: 0,
      isOpen: false,
      canUndo: false,
      canRedo: false,
    }));
    if (!unsaved) dropStash(saved.name);
  }

  get state(): DraftState {
    return this.store.getState();
  }

  open(): void {
    this.store.setState({ isOpen: true });
    void this.save();
  }

  close(): Promise<boolean> {
    this.store.setState({ isOpen: false });
    return this.save();
  }

  /** Consecutive edits under one key, such as typing in a field, are undone together. */
  edit(change: (document: JsonMap) => void, key?: string): void {
    this.replace(
      produce(this.state.document, (document) => {
        change(document);
      }),
      key,
    );
  }

  replace(document: JsonMap, key?: string): void {
    if (document === this.state.document) return;
    if (key === undefined || key !== this.lastKey) this.past.push(this.state.document);
    this.future = [];
    this.show(document, key);
  }

  undo = (): void => this.travel(this.past, this.future);
  redo = (): void => this.travel(this.future, this.past);

  private travel(from: JsonMap[], to: JsonMap[]): void {
    const document = from.pop();
    if (!document) return;
    to.push(this.state.document);
    this.show(document);
  }

  private show(document: JsonMap, key?: string): void {
    this.lastKey = key;
    this.store.setState({ canUndo: this.past.length > 0, canRedo: this.future.length > 0 });
    const { status } = this.state;
    this.store.setState({ document, status: status === "saved" || status === "refused" ? "saving" : status });
    this.saveIn(QUIET_MS);
  }

  /** Saves now, after any save under way, and tells whether the server has everything. */
  async save(): Promise<boolean> {
    clearTimeout(this.timer);
    this.stash();
    this.saving = this.saving.then(() => this.send());
    await this.saving;
    return this.state.status === "saved";
  }

  /** For what acts on the server's copy, which must then be what the user sees. */
  async requireSaved(): Promise<void> {
    if (!(await this.save())) throw new Error("Your latest edits are not saved yet. Try again once they are.");
  }

  /** Keeps unsaved edits in the tab, where they outlive a reload. */
  stash(): void {
    const { saved, document, status } = this.state;
    if (status === "saved") dropStash(saved.name);
    else writeStash(saved.name, { revision: this.base, document, sent: this.sent });
  }

  keepMine(): void {
    this.base = this.state.saved.revision;
    this.store.setState({ status: "saving" });
    void this.save();
  }

  takeTheirs(): void {
    const { saved, epoch } = this.state;
    this.base = saved.revision;
    this.past = [];
    this.future = [];
    this.store.setState({
      document: saved.document,
      status: "saved",
      epoch: epoch + 1,
      canUndo: false,
      canRedo: false,
    });
    this.stash();
  }

  /** Takes in a later reading of the draft, if there is nothing here to lose. */
  follow(saved: Draft): void {
    if (this.state.status !== "saved" || saved.revision < this.base) return;
    this.store.setState({ saved });
    if (saved.revision > this.base) this.takeTheirs();
  }

  private saveIn(ms: number): void {
    clearTimeout(this.timer);
    if (this.state.isOpen) this.timer = setTimeout(() => void this.save(), ms);
  }

  private async send(): Promise<void> {
    const { document, status } = this.state;
    if (status === "saved" || status === "conflict") return;
    try {
      const saved = await this.patch(document);
      if (saved) this.accept(saved, document);
    } catch (error) {
      const passing = error instanceof ApiError && error.isPassing;
      this.store.setState({ status: passing ? "offline" : "refused", reason: (error as Error).message });
      if (passing) this.saveIn(RETRY_MS);
    }
    this.stash();
  }

  private accept(saved: Draft, document: JsonMap): void {
    this.base = saved.revision;
    this.sent = undefined;
    // Our own copy stands for the server's, as the next diff can then skip whatever is the very same object.
    this.store.setState({
      saved: { ...saved, document },
      status: this.state.document === document ? "saved" : "saving",
    });
  }

  /** Gives nothing if someone else has saved first. */
  private async patch(document: JsonMap): Promise<Draft | undefined> {
    const { name } = this.state.saved;
    if (this.sent && !(await this.catchUp())) return;
    const { saved } = this.state;
    const patch = patchBetween(saved.document, document);
    if (patch.length === 0) return saved;
    this.sent = document;
    this.stash();
    try {
      const call = { params: { path: { name } }, body: { revision: saved.revision, patch } };
      return await body(client.PATCH("/api/v1/workflows/{name}/draft", call));
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "stale-revision")) throw error;
      return (await this.catchUp()) ? this.patch(document) : undefined;
    }
  }

  /** After a save that was not confirmed: tells whether the server's draft holds no one else's work. */
  private async catchUp(): Promise<boolean> {
    const saved = await fetchDraft(this.state.saved.name);
    const isOurs = [this.sent, this.state.saved.document].some((ours) => ours && isSame(saved.document, ours));
    this.sent = undefined;
    if (isOurs) this.base = saved.revision;
    this.store.setState(isOurs ? { saved } : { saved, status: "conflict" });
    return isOurs;
  }
}
