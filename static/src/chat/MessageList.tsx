import { memo, useEffect, useRef, type ReactNode } from "react";
import { Notice } from "../ui/Notice";
import "./chat.css";
import { Markdown } from "./Markdown";

export interface Message {
  id: string;
  /** A note tells of the conversation itself, such as that it has ended. */
  role: "user" | "assistant" | "note" | "error";
  text: string;
  /** Set while a reply is being written: what is happening now. */
  activity?: string;
}

const NEAR_THE_END = 48;

/** `children` follow the messages: requests to answer, or what to show while there are none. */
export function MessageList({ messages, children }: { messages: Message[]; children?: ReactNode }) {
  const scroller = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const sent = messages.filter(({ role }) => role === "user").length;

  // Follows the end as it grows, unless the reader has scrolled back since they last wrote.
  useEffect(() => {
    const outer = scroller.current as HTMLElement;
    const growth = new ResizeObserver(() => {
      if (follows.current) outer.scrollTop = outer.scrollHeight;
    });
    follows.current = true;
    growth.observe(outer.firstElementChild as Element);
    return () => growth.disconnect();
  }, [sent]);

  return (
    <div
      ref={scroller}
      className="chat-log"
      role="log"
      aria-label="Conversation"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
      }}
    >
      <div className="stack">
        {messages.map((message) => (
          <MessageView key={message.id} {...message} />
        ))}
        {children}
      </div>
    </div>
  );
}

const MessageView = memo(function MessageView({ role, text, activity }: Message) {
  if (role === "error") return <Notice tone="danger">{text}</Notice>;
  if (role === "note") return <p className="chat-note caption">{text}</p>;
  return (
    <article
      className="chat-message"
      data-role={role}
      aria-label={role === "user" ? "You" : "Reply"}
      aria-busy={!!activity}
    >
      {role === "user" ? <p className="prose">{text}</p> : text && <Markdown text={text} />}
      {activity && <p className="chat-activity caption row">{activity}</p>}
    </article>
  );
});
