import { MessagesSquare, SquarePen } from "lucide-react";
import { useState } from "react";
import { Composer } from "../chat/Composer";
import { Markdown } from "../chat/Markdown";
import { MessageList, type Message } from "../chat/MessageList";
import { Button } from "../ui/Button";
import { Attachments } from "./Attachments";
import { newKey, type FileReference, type PageFacts, type Turn } from "./page";
import { useTurns } from "./useTurns";

const NO_TURNS: Turn[] = [];

function replyTo({ key, state, reply = "" }: Turn): Message {
  const id = `${key}-reply`;
  if (state === "failed") return { id, role: "error", text: "Something went wrong, and this message got no reply." };
  if (state === "done") return { id, role: reply ? "assistant" : "note", text: reply || "There is no reply to this." };
  const activity = state === "waiting" ? "Waiting for someone to look at this" : reply ? "Writing" : "Thinking";
  return { id, role: "assistant", text: reply, activity };
}

function messagesOf(turn: Turn): Message[] {
  const files = (turn.attachments ?? []).map(({ name }) => `Attached: ${name}`);
  return [{ id: turn.key, role: "user", text: [turn.text, ...files].join("\n") }, replyTo(turn)];
}

export default function ChatPage({ page }: { page: PageFacts }) {
  const { turns, send, clear } = useTurns(page.turns ?? NO_TURNS);
  const [thread, setThread] = useState(() => page.thread ?? newKey());
  const [attachments, setAttachments] = useState<FileReference[]>([]);

  function startAgain() {
    clear();
    setThread(newKey());
  }

  async function say(text: string) {
    await send({ thread, text, attachments });
    setAttachments([]);
  }

  return (
    <main className="hosted-chat">
      <header className="row">
        <h1 className="grow truncate">{page.title}</h1>
        {turns.length > 0 && (
          <Button look="quiet" icon={SquarePen} onClick={startAgain}>
            New chat
          </Button>
        )}
      </header>
      <MessageList messages={turns.flatMap(messagesOf)}>
        {turns.length === 0 && (
          <div className="empty">
            <span className="empty-icon">
              <MessagesSquare />
            </span>
            <h2>How can I help?</h2>
            <div className="faint">
              <Markdown text={page.description ?? "Write a message to begin."} />
            </div>
          </div>
        )}
      </MessageList>
      <footer>
        {page.takesFiles && <Attachments files={attachments} onChange={setAttachments} />}
        <Composer onSend={say} busy={turns.some(({ state }) => state === "working")} />
      </footer>
    </main>
  );
}
