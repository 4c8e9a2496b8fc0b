import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView, placeholder as showPlaceholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useImperativeHandle, useLayoutEffect, useRef, type Ref } from "react";
import { completionFor, isInsideTag, type Vocabulary } from "./completion";
import { extensionsFor, type Language } from "./languages";

export interface CodeHandle {
  /** Writes an expression at that point of the screen, or else at the cursor. */
  insert: (reference: string, at?: { x: number; y: number }) => void;
}

export interface CodeProps {
  ref?: Ref<CodeHandle>;
  label: string;
  language: Language;
  /** When this changes to other than what was typed, the editor follows it and keeps the cursor. */
  text: string;
  placeholder?: string;
  vocabulary?: Vocabulary;
  onChange: (text: string) => void;
}

const NAME = new Compartment();
const FOLLOWING = Annotation.define<boolean>();

export default function CodeEditor({ ref, label, language, text, placeholder = "", vocabulary, onChange }: CodeProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const known = useEffectEvent(() => vocabulary);
  const open = useEffectEvent(
    (parent: HTMLElement) =>
      new EditorView({
        parent,
        doc: text,
        selection: {
          anchor: language === "expr" || language === "template" ? text.replaceAll("\r\n", "\n").length : 0,
        },
        extensions: [
          completionFor(language, () => known()),
          extensionsFor(language),
          showPlaceholder(placeholder),
          EditorState.readOnly.of(parent.closest("fieldset:disabled") !== null),
          NAME.of([]),
          EditorView.updateListener.of(({ docChanged, transactions, state }) => {
            if (docChanged && !transactions.some((each) => each.annotation(FOLLOWING))) changed(state.doc.toString());
          }),
        ],
      }),
  );

  useEffect(() => {
    view.current = open(host.current as HTMLElement);
    // A dialog whose first field was still loading has focused its Cancel button instead.
    if (host.current?.closest("[role=dialog]")?.querySelector("footer :focus")) view.current.focus();
    return () => view.current?.destroy();
  }, []);

  useEffect(() => {
    view.current?.dispatch({
      effects: NAME.reconfigure(EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" })),
    });
  }, [label]);

  // Before the next key can be pressed, or the text that is followed would already be old.
  useLayoutEffect(() => {
    if (view.current) follow(view.current, text);
  }, [text]);

  useImperativeHandle(ref, () => ({
    insert(reference, at) {
      if (view.current) insert(view.current, language, reference, at);
    },
  }));

  return <div ref={host} className="input code" data-language={language} />;
}

/** Replaces only the part that differs. */
function follow(view: EditorView, text: string) {
  const now = view.state.doc.toString();
  if (now === text) return;
  let [from, tail] = [0, 0];
  const shorter = Math.min(now.length, text.length);
  while (from < shorter && now[from] === text[from]) from++;
  while (from + tail < shorter && now.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from, to: now.length - tail, insert: text.slice(from, text.length - tail) },
    annotations: [FOLLOWING.of(true), Transaction.addToHistory.of(false)],
  });
}

function insert(view: EditorView, language: Language, reference: string, at?: { x: number; y: number }) {
  const { doc, selection } = view.state;
  const point = at && view.posAtCoords(at, false);
  // One reference beside another is no expression, so the new one takes its place.
  const isOneReference = language === "expr" && /^(\w+(\.\w+|\[[^\]]*\])*)?$/.test(doc.toString());
  const { from, to } = isOneReference
    ? { from: 0, to: doc.length }
    : at
      ? { from: point ?? 0, to: point }
      : selection.main;
  const text = language === "template" && !isInsideTag(doc.sliceString(0, from)) ? `{{ ${reference} }}` : reference;
  view.dispatch({ changes: { from, to, insert: text }, selection: { anchor: from + text.length } });
  view.focus();
}
