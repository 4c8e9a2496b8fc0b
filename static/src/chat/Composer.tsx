import { ArrowUp, Square } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";
import "./chat.css";

interface Props {
  /** If it rejects, the text stays in the box under the reason. */
  onSend: (text: string) => Promise<unknown>;
  /** The next message can be written, but not sent yet. */
  busy?: boolean;
  /** Offered in place of sending while busy. */
  onStop?: () => void;
  placeholder?: string;
}

export function Composer({ onSend, busy, onStop, placeholder = "Write a message" }: Props) {
  const [text, setText] = useState("");
  const [sending, setSending] = useState(false);
  const [error, setError] = useState<Error>();
  const canSend = !busy && !sending && text.trim() !== "";

  async function send() {
    if (!canSend) return;
    setSending(true);
    setError(undefined);
    try {
      await onSend(text.trim());
      // More may have been typed in the meantime.
      setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
    } catch (failure) {
      setError(failure as Error);
    }
    setSending(false);
  }

  return (
    <div className="chat-composer stack tight">
      {error && <Failure error={error} />}
      <div className="input">
        <textarea
          autoFocus
          rows={1}
          aria-label="Message"
          placeholder={placeholder}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            // With an input method, Enter picks a character.
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            void send();
          }}
        />
        {busy && onStop ? (
          <Button icon={Square} aria-label="Stop" onClick={onStop} />
        ) : (
          <Button
            look="primary"
            icon={ArrowUp}
            aria-label="Send"
            busy={sending}
            disabled={!canSend}
            onClick={() => void send()}
          />
        )}
      </div>
    </div>
  );
}
