import { EditorState } from "@codemirror/state";
import { EditorView, placeholder as showPlaceholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef } from "react";
import { extensionsFor, type Language } from "./languages";

export interface CodeProps {
  label: string;
  language: Language;
  /** What the editor starts with. From then on it owns the text. */
  text: string;
  placeholder?: string;
  onChange: (text: string) => void;
}

export default function CodeEditor({ label, language, text, placeholder = "", onChange }: CodeProps) {
  const host = useRef<HTMLDivElement>(null);
  const changed = useEffectEvent(onChange);
  const open = useEffectEvent(
    (parent: HTMLElement) =>
      new EditorView({
        parent,
        doc: text,
        extensions: [
          extensionsFor(language),
          showPlaceholder(placeholder),
          EditorState.readOnly.of(parent.closest("fieldset:disabled") !== null),
          EditorView.contentAttributes.of({ "aria-label": label }),
          EditorView.updateListener.of((update) => {
            if (update.docChanged) changed(update.state.doc.toString());
          }),
        ],
      }),
  );

  useEffect(() => {
    const view = open(host.current as HTMLElement);
    return () => view.destroy();
  }, []);

  return <div ref={host} className="input code" data-language={language} />;
}
