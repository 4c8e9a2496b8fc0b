// A test conversation with a draft. The tab remembers only which runs it had: what was said is in their journals.

import { createStore } from "zustand";
import { body, client } from "../api/client";
import { listen } from "../api/socket";
import type { Run } from "../api/types";
import { randomId } from "../drafts/saving";
import type { DraftEditor } from "../editor/draft";
import { MESSAGE, type ChatKind } from "./kind";
import { Transcript, type ChatFrame } from "./transcript";

interface Remembered {
  thread: string;
  runs: { run: string; kind: ChatKind }[];
}

const fresh = (): Remembered => ({ thread: `test-${randomId()}`, runs: [] });

export class Conversation {
  readonly store = createStore<{ transcripts: Transcript[] }>(() => ({ transcripts: [] }));
  private readonly key;
  private remembered = fresh();
  private stops: (() => void)[] = [];

  constructor(
    private readonly editor: DraftEditor,
    username: string,
    private readonly onRun: (run: Run | undefined) => void,
  ) {
    this.key = `flowyard.chat.${editor.state.saved.id}.${username}`;
  }

  private get live(): Transcript | undefined {
    const last = this.store.getState().transcripts.at(-1);
    return last?.hasEnded ? undefined : last;
  }

  open(): () => void {
    this.remembered = (JSON.parse(sessionStorage.getItem(this.key) ?? "null") as Remembered | null) ?? fresh();
    for (const { run, kind } of this.remembered.runs) this.follow(run, kind);
    return () => this.close();
  }

  async send(text: string, kind: ChatKind): Promise<void> {
    const run =
      this.live?.kind === "signals" ? this.live : await this.start(kind, kind === "turns" ? { [MESSAGE]: text } : {});
    if (run.kind === "turns") return;
    const call = { params: { path: { run_id: run.run } }, body: { name: MESSAGE, payload: { text } } };
    await client.POST("/api/v1/runs/{run_id}/signals", call);
  }

  async stop(): Promise<void> {
    if (this.live) await client.POST("/api/v1/runs/{run_id}/cancel", { params: { path: { run_id: this.live.run } } });
  }

  /** Starts afresh even if the run under way cannot be stopped. */
  async restart(): Promise<void> {
    const stopping = this.stop();
    this.close();
    this.remember(fresh());
    this.onRun(undefined);
    await stopping;
  }

  private async start(kind: ChatKind, input: unknown): Promise<Transcript> {
    await this.editor.requireSaved();
    const { thread, runs } = this.remembered;
    const call = { params: { path: { name: this.editor.state.saved.name } }, body: { input, context: { thread } } };
    const run = await body(client.POST("/api/v1/workflows/{name}/runs", call));
    this.remember({ thread, runs: [...runs, { run: run.id, kind }] });
    this.onRun(run);
    return this.follow(run.id, kind);
  }

  private follow(run: string, kind: ChatKind): Transcript {
    const transcript = new Transcript(run, kind);
    const stop = listen<ChatFrame>({
      path: () => `/ws/runs/${run}?after=${transcript.seq}`,
      onFrame: (frame) => {
        transcript.take(frame);
        this.store.setState({});
        if (transcript.hasEnded) stop();
      },
    });
    this.stops.push(stop);
    this.store.setState(({ transcripts }) => ({ transcripts: [...transcripts, transcript] }));
    return transcript;
  }

  private remember(remembered: Remembered): void {
    this.remembered = remembered;
    sessionStorage.setItem(this.key, JSON.stringify(remembered));
  }

  private close(): void {
    for (const stop of this.stops.splice(0)) stop();
    this.store.setState({ transcripts: [] });
  }
}
