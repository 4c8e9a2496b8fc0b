import { Compartment, EditorState } from "@codemirror/state";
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

const NAME = new Compartment();

export default function CodeEditor({ label, language, text, placeholder = "", onChange }: CodeProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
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
          NAME.of([]),
          EditorView.updateListener.of((update) => {
            if (update.docChanged) changed(update.state.doc.toString());
          }),
        ],
      }),
  );

  useEffect(() => {
    view.current = open(host.current as HTMLElement);
    return () => view.current?.destroy();
  }, []);

  useEffect(() => {
    view.current?.dispatch({ effects: NAME.reconfigure(EditorView.contentAttributes.of({ "aria-label": label })) });
  }, [label]);

  return <div ref={host} className="input code" data-language={language} />;
}
