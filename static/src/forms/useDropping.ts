import { useState, type DragEvent } from "react";
import { REFERENCE } from "./assistant";

/** The props by which a field takes data dragged from the upstream panel. The innermost field gets it. */
export function useDropping(take: (reference: string, at: { x: number; y: number }) => void) {
  const [isOver, setOver] = useState(false);

  function claims(event: DragEvent): boolean {
    const isLocked = event.currentTarget.closest("fieldset:disabled") !== null;
    if (isLocked || !event.dataTransfer.types.includes(REFERENCE)) return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  return {
    "data-drop": isOver || undefined,
    onDragOver: (event: DragEvent) => setOver(claims(event)),
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      setOver(false);
      if (claims(event)) take(event.dataTransfer.getData(REFERENCE), { x: event.clientX, y: event.clientY });
    },
  };
}
