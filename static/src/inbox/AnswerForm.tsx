import type { ReactNode } from "react";
import { Failure } from "../ui/Notice";

interface FrameProps {
  error: Error | null;
  buttons: ReactNode;
  onSubmit?: () => void;
  children?: ReactNode;
}

export function AnswerForm({ error, buttons, onSubmit, children }: FrameProps) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.();
      }}
    >
      {children}
      {error && <Failure error={error} />}
      <div className="request-buttons">{buttons}</div>
    </form>
  );
}

export function CommentBox({ text, onChange }: { text: string; onChange: (text: string) => void }) {
  return (
    <textarea
      className="input"
      rows={1}
      maxLength={10_000}
      aria-label="Comment"
      placeholder="Add a note to your answer (optional)"
      value={text}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
