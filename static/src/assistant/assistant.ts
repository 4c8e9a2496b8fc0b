// A conversation with the assistant. It lasts as long as the editor, whether or not its panel is open.

import { createStore } from "zustand";
import { body, client } from "../api/client";
import type { components } from "../api/schema";
import type { Message } from "../chat/MessageList";
import type { Session } from "../editor/session";
import { useWatch } from "../runs/watch";
import { reviewOf } from "./review";
import { withRoom } from "./room";

export type Advice = components["schemas"]["AdviceOut"];
export type Proposal = NonNullable<Advice["proposal"]>;

const MOST_REMARKS = 20;
const LONGEST_REMARK = 4000;

interface State {
  messages: Message[];
  /** What was last asked, to be asked again if that came to nothing. */
  question?: string;
  isBusy: boolean;
  /** Waiting to be accepted or rejected. */
  proposal?: Proposal;
  /** All that was asked of it, should it have to be made afresh. */
  purpose?: string;
  usage?: Advice["usage"];
}

export class Assistant {
  readonly store = createStore<State>(() => ({ messages: [], isBusy: false }));
  private asking?: AbortController;

  constructor(private readonly session: Session) {
    // Once the editor is left, nobody would see the answer.
    session.editor.store.subscribe(({ isOpen }) => isOpen || this.stop());
  }

  /** Rejects, with nothing said, unless the server has the draft as it is shown. */
  async send(question: string): Promise<void> {
    await this.session.editor.requireSaved();
    if (!this.store.getState().isBusy) void this.consult(question);
  }

  stop = (): void => this.asking?.abort();

  restart = (): void => this.store.setState(this.store.getInitialState(), true);

  accept = (): void => {
    const { editor } = this.session;
    const { proposal } = this.store.getState();
    if (!proposal || reviewOf(proposal, editor.state.document).standing === "conflict") return;
    editor.takeIn(proposal.before, proposal.after, {});
    this.add("note", "Accepted. Undo takes it back in one step.", { proposal: undefined });
  };

  reject = (): void => this.add("note", "Rejected. The draft is as it was.", { proposal: undefined });

  private async consult(question: string): Promise<void> {
    const { signal } = (this.asking = new AbortController());
    const { saved, document } = this.session.editor.state;
    const { messages, proposal: earlier, purpose: soFar } = this.store.getState();
    const review = earlier && reviewOf(earlier, document);
    const startFrom = review?.standing === "conflict" ? undefined : review?.comparison.after;
    const prompt = { message: question, history: historyOf(messages), run: useWatch.getState().run, startFrom };
    this.add("user", question, { question, isBusy: true, proposal: startFrom && earlier });
    try {
      const params = { path: { name: saved.name } };
      const advice = await body(client.POST("/api/v1/workflows/{name}/assistant", { params, body: prompt, signal }));
      const purpose = [startFrom && soFar, question].filter(Boolean).join("\n\n");
      const proposal = advice.proposal && withRoom(advice.proposal, this.session.catalogue.getState());
      const news = proposal && { proposal, purpose, usage: advice.usage };
      this.add("assistant", advice.reply || "Here is a proposal.", { isBusy: false, ...news });
    } catch (error) {
      if (signal.aborted) this.add("note", "Stopped.", { isBusy: false });
      else this.add("error", (error as Error).message, { isBusy: false });
    }
  }

  private add(role: Message["role"], text: string, change: Partial<State>): void {
    this.store.setState(({ messages }) => ({
      ...change,
      messages: [...messages, { id: String(messages.length), role, text }],
    }));
  }
}

/** Each question that was answered, and its answer with what became of it. */
function historyOf(messages: Message[]) {
  return messages
    .flatMap((answer, at) => {
      const [question, next] = [messages[at - 1], messages[at + 1]];
      if (answer.role !== "assistant" || !question) return [];
      const verdict = next?.role === "note" ? `\n\n(${next.text})` : "";
      return [
        { role: "user" as const, text: cut(question.text) },
        { role: "assistant" as const, text: cut(answer.text) + verdict },
      ];
    })
    .slice(-MOST_REMARKS);
}

const cut = (text: string) => text.slice(0, LONGEST_REMARK).toWellFormed();

const assistants = new WeakMap<Session, Assistant>();

export function assistantOf(session: Session): Assistant {
  const assistant = assistants.get(session) ?? new Assistant(session);
  assistants.set(session, assistant);
  return assistant;
}
