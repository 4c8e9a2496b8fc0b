import { NodeResizer, NodeToolbar, type NodeProps } from "@xyflow/react";
import { Trash2 } from "lucide-react";
import { memo, use, type KeyboardEvent } from "react";
import { create } from "zustand";
import { Markdown } from "../chat/Markdown";
import { NOTE_COLORS, type Note } from "../document/notes";
import { IconButton } from "../ui/Button";
import { sentence } from "../ui/text";
import { Controls, type CanvasEdits } from "./controls";
import type { NoteNode } from "./elements";
import { snap } from "./geometry";
import "./note.css";
import { focusCanvas } from "./viewport";

const useWriting = create<{ id?: string }>(() => ({}));

/** Puts the caret in a note, or takes it out. */
export const writeIn = (id: string | undefined) => useWriting.setState({ id });

export const NoteView = memo(function NoteView({ id, data: { note }, selected }: NodeProps<NoteNode>) {
  const { edits } = use(Controls);
  const isWriting = useWriting((writing) => writing.id === id);
  return (
    <>
      <div className="note nokey" data-color={note.color} onDoubleClick={edits && (() => writeIn(id))}>
        {edits && isWriting ? (
          <NoteText note={note} edits={edits} />
        ) : note.text ? (
          <Markdown text={note.text} />
        ) : (
          edits && <p className="note-hint">Double-click to write</p>
        )}
      </div>
      {edits && selected && <NoteTools note={note} edits={edits} />}
    </>
  );
});

interface Props {
  note: Note;
  edits: CanvasEdits;
}

function NoteText({ note, edits }: Props) {
  function leaveOnEscape(event: KeyboardEvent) {
    if (event.key === "Escape") focusCanvas();
  }
  return (
    <textarea
      className="nodrag nowheel"
      aria-label="Text of the note"
      placeholder="Write a note. Markdown works."
      autoFocus
      defaultValue={note.text}
      onFocus={({ target }) => target.setSelectionRange(note.text.length, note.text.length)}
      onChange={({ target }) => edits.changeNote(note.id, { text: target.value })}
      onKeyDown={leaveOnEscape}
      onBlur={() => writeIn(undefined)}
    />
  );
}

function NoteTools({ note: { id, color: present }, edits }: Props) {
  return (
    <>
      <NodeResizer
        minWidth={120}
        minHeight={60}
        onResizeEnd={(_, { x, y, width, height }) =>
          edits.changeNote(id, { x: snap(x), y: snap(y), width: snap(width), height: snap(height) })
        }
      />
      <NodeToolbar className="floating note-tools nopan" style={{ zIndex: 5 }}>
        {NOTE_COLORS.map((color) => (
          <button
            key={color}
            type="button"
            data-color={color}
            aria-label={sentence(color)}
            aria-pressed={color === present}
            onClick={() => edits.changeNote(id, { color })}
          />
        ))}
        <IconButton small label="Delete note" icon={Trash2} onClick={() => edits.remove([id])} />
      </NodeToolbar>
    </>
  );
}
