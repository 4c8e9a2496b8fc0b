// A draft's traffic with the server. One call is under way at a time, so answers never come out of order.

import { ApiError, body, client } from "../api/client";
import type { Draft } from "../api/types";
import { patchBetween, type Operation } from "../document/patch";
import type { DraftEditor } from "../editor/draft";

const QUIET_MS = 400;
const LONGEST_WAIT_MS = 3000;
const RETRY_MS = 2000;
const PATIENCE_MS = 30_000;
const MOST_OPERATIONS = 5000;

/** What the draft's websocket tells. */
export interface Standing {
  name: string;
  revision: number;
  archived: boolean;
  deleted: boolean;
}

export const fetchDraft = (name: string) =>
  body(
    client.GET("/api/v1/workflows/{name}/draft", {
      params: { path: { name } },
      signal: AbortSignal.timeout(PATIENCE_MS),
    }),
  );

/** `crypto.randomUUID` is missing on a server that is reached over plain HTTP. */
export const randomId = () => crypto.getRandomValues(new BigUint64Array(1)).join();

export class Saver {
  private queue = Promise.resolve();
  private timer: number | undefined;
  /** When the oldest edit that is still waiting must be sent, even if typing goes on. */
  private due: number | undefined;
  private isBehind = false;
  private name: string;

  constructor(private readonly editor: DraftEditor) {
    this.name = editor.state.saved.name;
  }

  saveSoon(): void {
    this.due ??= Date.now() + LONGEST_WAIT_MS;
    this.saveIn(Math.min(QUIET_MS, this.due - Date.now()));
  }

  save(): Promise<void> {
    clearTimeout(this.timer);
    this.due = undefined;
    return this.inTurn(() => this.send());
  }

  refresh(name?: string): Promise<void> {
    this.name = name ?? this.name;
    return this.inTurn(() => this.catchUp());
  }

  hear({ name, revision, archived, deleted }: Standing): void {
    this.name = name;
    if (deleted) this.editor.store.setState({ isDeleted: true });
    // News of our own save often comes ahead of its reply, so it is weighed only after that.
    else
      void this.inTurn(async () => {
        const { saved } = this.editor.state;
        if (revision !== saved.revision || archived !== saved.archived) await this.catchUp();
      });
  }

  private saveIn(ms: number): void {
    clearTimeout(this.timer);
    if (this.editor.state.isOpen) this.timer = setTimeout(() => void this.save(), ms);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(work).catch((error: unknown) => {
      const isPassing = error instanceof ApiError && error.isPassing;
      const { status } = this.editor.state;
      if (status !== "saved" && status !== "conflict") {
        this.editor.store.setState({ status: isPassing ? "offline" : "refused", reason: (error as Error).message });
      }
      if (isPassing) this.saveIn(RETRY_MS);
    });
    return this.queue;
  }

  private async catchUp(): Promise<void> {
    this.isBehind = true;
    const latest = await fetchDraft(this.name);
    if (latest.id !== this.editor.state.saved.id)
      throw new Error(`"${this.name}" is now the name of another workflow.`);
    this.isBehind = false;
    this.editor.receive(latest);
  }

  private async send(): Promise<void> {
    // A save that had no reply may have arrived all the same.
    if (this.isBehind || this.editor.state.sent) await this.catchUp();
    const shown = this.editor.state;
    const { saved } = shown;
    const document = this.editor.uncontested();
    const patch = patchBetween(saved.document, document);
    const id = randomId();
    try {
      if (patch.length > 0) this.editor.store.setState({ sent: { id, document } });
      const brief: Operation[] =
        patch.length > MOST_OPERATIONS ? [{ op: "replace", path: "", value: document }] : patch;
      const reply = patch.length > 0 ? await this.patch(saved, brief, id) : saved;
      // Our own copy stands for the server's, as the next diff can then skip whatever is the very same object.
      this.editor.confirm(reply === saved && document === saved.document ? saved : { ...reply, document }, shown);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "stale-revision")) throw error;
      await this.send();
    }
  }

  private patch({ id, revision }: Draft, patch: Operation[], saveId: string): Promise<Draft> {
    const call = { params: { path: { name: this.name } }, body: { id, revision, patch, saveId } };
    return body(client.PATCH("/api/v1/workflows/{name}/draft", { ...call, signal: AbortSignal.timeout(PATIENCE_MS) }));
  }
}
