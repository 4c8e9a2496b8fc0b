import { indentWithTab } from "@codemirror/commands";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorState, Transaction, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { useEffect, useImperativeHandle, useRef, type Ref } from "react";
import { extensionsFor } from "../forms/code/languages";
import type { Remark, YamlSync } from "./yamlSync";

const NODE_LINE = /^\s*- \{?id: ['"]?([^'",}\s]+)/;

export interface YamlHandle {
  goTo: (line: number) => void;
  reveal: (node: string) => void;
}

interface Props {
  sync: YamlSync;
  readOnly: boolean;
  ref: Ref<YamlHandle>;
}

export default function YamlText({ sync, readOnly, ref }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const shown = useRef<EditorView>(null);

  useImperativeHandle(ref, () => ({
    goTo(line) {
      scrollTo(shown.current as EditorView, line);
      shown.current?.focus();
    },
    reveal(node) {
      const lines = shown.current?.state.doc.toJSON() ?? [];
      const index = lines.findLastIndex((line) => NODE_LINE.exec(line)?.[1] === node);
      if (index >= 0) scrollTo(shown.current as EditorView, index + 1);
    },
  }));

  useEffect(() => {
    const view = new EditorView({
      parent: host.current as HTMLElement,
      extensions: [
        extensionsFor("yaml"),
        lintGutter(),
        lineNumbers(),
        highlightActiveLine(),
        keymap.of([indentWithTab]),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": "Workflow as YAML", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote)))
            sync.type(state.doc.toString());
        }),
      ],
    });
    function follow() {
      const { text = "", checked, remarks } = sync.store.getState();
      replaceText(view, text);
      if (checked === text)
        view.dispatch(
          setDiagnostics(
            view.state,
            remarks.map((remark) => marked(view.state.doc, remark)),
          ),
        );
    }
    shown.current = view;
    follow();
    const unsubscribe = sync.store.subscribe(follow);
    return () => {
      unsubscribe();
      view.destroy();
    };
  }, [sync, readOnly]);

  return <div ref={host} className="yaml-text" />;
}

/** Replaces only the stretch that differs, and leaves the cursor on its line. */
function replaceText(view: EditorView, text: string): void {
  const { doc, selection } = view.state;
  const old = doc.toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const [to, { head }] = [old.length - tail, selection.main];
  const [was, lines] = [doc.lineAt(head), view.state.toText(text)];
  const line = lines.line(Math.min(was.number, lines.lines));
  view.dispatch({
    changes: { from, to, insert: text.slice(from, text.length - tail) },
    selection: from < head && head < to ? { anchor: Math.min(line.from + head - was.from, line.to) } : undefined,
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}

function scrollTo(view: EditorView, line: number): void {
  const { from } = spanOf(view.state.doc, line);
  view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
}

function spanOf(doc: Text, line: number) {
  const { from, to, text } = doc.line(Math.min(line, doc.lines));
  return { from: from + text.length - text.trimStart().length, to };
}

const marked = (doc: Text, { line, severity, message, fix }: Remark): Diagnostic => ({
  ...spanOf(doc, line ?? 1),
  severity,
  message: `${message} ${fix}`,
});
