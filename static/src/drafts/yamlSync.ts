// Keeps the YAML view and the draft in step. The server reads and writes the text, so it means what a file would.

import { createStore } from "zustand";
import { ApiError, body, client } from "../api/client";
import type { Problem } from "../api/types";
import type { JsonMap } from "../document/model";
import type { DraftEditor } from "../editor/draft";

const QUIET_MS = 300;
const RETRY_MS = 2000;

export type Remark = Pick<Problem, "line" | "severity" | "message" | "fix">;

interface YamlState {
  text?: string;
  /** About `checked`, which is behind `text` while the user types. */
  remarks: Remark[];
  checked?: string;
  /** Why the text and the draft are apart. */
  error?: Error;
}

export class YamlSync {
  readonly store = createStore<YamlState>(() => ({ remarks: [] }));
  private source: string | undefined;
  /** What `source` was read as. Only what is typed after that changes the draft. */
  private base: JsonMap = {};
  /** The draft that `source` stands for. */
  private shown: JsonMap | undefined;
  private queue = Promise.resolve();
  private timer: number | undefined;
  private isOpen = false;

  constructor(private readonly editor: DraftEditor) {}

  open(): () => void {
    this.isOpen = true;
    const unsubscribe = this.editor.store.subscribe((now, before) => {
      if (now.typed !== before.typed || now.document !== before.document) this.syncIn(QUIET_MS);
    });
    this.syncIn(0);
    return () => {
      unsubscribe();
      this.syncIn(0);
      this.isOpen = false;
    };
  }

  type = (text: string): void => {
    this.store.setState({ text });
    this.editor.store.setState(({ typed }) => ({ typed: { text, base: typed?.base ?? this.base } }));
  };

  private syncIn(ms: number): void {
    if (!this.isOpen) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (this.queue = this.queue.then(() => this.sync())), ms);
  }

  private async sync(): Promise<void> {
    const { typed, document } = this.editor.state;
    try {
      if (typed) await this.read(typed.text);
      // Text that was discarded is not the text that was last read.
      else if (this.isOpen && (document !== this.shown || this.store.getState().text !== this.source))
        await this.write(document);
    } catch (error) {
      const remarks = error instanceof ApiError && typed ? error.problems : [];
      this.store.setState({ error: error as Error, remarks, checked: typed?.text });
      if (error instanceof ApiError && error.isPassing) this.syncIn(RETRY_MS);
    }
  }

  private async read(text: string): Promise<void> {
    this.store.setState({ text });
    const { document, problems } = await body(client.POST("/api/v1/sources/read", { body: { source: text } }));
    const { typed, saved, document: before } = this.editor.state;
    if (!typed) return;
    [this.source, this.base] = [text, { ...document, name: saved.name }];
    this.editor.takeIn(typed.base, this.base, { key: "yaml" });
    const remarks = document.name === saved.name ? problems : [nameStays(text, saved.name), ...problems];
    this.store.setState({ remarks, checked: text, error: undefined });
    this.editor.store.setState({ typed: typed.text === text ? undefined : { ...typed, base: this.base } });
    if (before === this.shown) this.shown = this.editor.state.document;
  }

  private async write(document: JsonMap): Promise<void> {
    const written = await body(client.POST("/api/v1/sources/write", { body: { document } }));
    if (this.editor.state.typed) return;
    [this.source, this.base, this.shown] = [written.source, written.document, document];
    this.store.setState({ text: written.source, remarks: written.problems, checked: written.source, error: undefined });
  }
}

const nameStays = (text: string, name: string): Remark => ({
  line: text.split("\n").findIndex((line) => line.startsWith("name:")) + 1 || null,
  severity: "warning",
  message: `The name stays "${name}".`,
  fix: "To change it, choose Rename in the menu above.",
});
