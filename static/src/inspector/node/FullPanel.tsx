import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { Strays } from "../Marked";
import "./full.css";
import { Output, type OutputProps } from "./Output";
import { Upstream } from "./Upstream";

interface Props extends OutputProps {
  header: ReactNode;
  trial: ReactNode;
  /** Runs the nodes before this one. */
  earlier: ReactNode;
  settings: ReactNode;
  onClose: () => void;
}

/** Upstream data, parameters and output side by side. It covers the canvas, and leaves the top bar in reach. */
export default function FullPanel({ header, trial, earlier, settings, onClose, ...output }: Props) {
  const cover = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const { current: own } = cover;
    const before = document.activeElement;
    const covered = [...(own?.parentElement?.children ?? [])].filter((other) => other !== own);
    for (const other of covered) other.toggleAttribute("inert", true);
    own?.querySelector("aside")?.focus();
    return () => {
      for (const other of covered) other.toggleAttribute("inert", false);
      if (before instanceof HTMLElement) before.focus();
    };
  }, []);

  function closeOnEscape(event: KeyboardEvent) {
    const target = event.target as HTMLElement;
    // Menus and dialogs are drawn elsewhere, in Python the key frees Tab, and an edited output is not saved yet.
    const isOurs = event.currentTarget.contains(target) && !target.closest(".code[data-language=python], .pin-editor");
    if (event.key !== "Escape" || !isOurs || event.defaultPrevented) return;
    // Or the canvas, uncovered by now, would take it too and drop the selection.
    event.stopPropagation();
    onClose();
  }

  return (
    <div
      ref={cover}
      className="cover nokey"
      onPointerDown={(event) => event.target === event.currentTarget && onClose()}
    >
      <aside className="full-panel" aria-label="Node" tabIndex={-1} onKeyDown={closeOnEscape}>
        {header}
        <div className="columns">
          <Upstream facts={output.facts} action={earlier} />
          <section className="column parameters" aria-label="Parameters">
            <div className="panel-bar row">
              <h3 className="grow">Parameters</h3>
              {trial}
            </div>
            <div className="panel-body stack">{settings}</div>
            <footer className="panel-footer stack tight">
              <Strays />
            </footer>
          </section>
          <Output {...output} />
        </div>
      </aside>
    </div>
  );
}
