import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { jinjaLanguage } from "@codemirror/lang-jinja";
import { pythonLanguage } from "@codemirror/lang-python";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { hangingIndent } from "./hanging";

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.brace, tags.processingInstruction], color: "var(--family-model)" },
  { tag: [tags.string, tags.special(tags.string)], color: "var(--success)" },
  { tag: [tags.number, tags.bool, tags.null], color: "color-mix(in srgb, var(--family-effect) 80%, var(--ink))" },
  { tag: [tags.propertyName, tags.function(tags.variableName)], color: "var(--accent)" },
  { tag: tags.comment, color: "var(--ink-faint)" },
]);

const LANGUAGES = {
  python: [pythonLanguage, indentUnit.of("    "), lineNumbers(), keymap.of([indentWithTab])],
  yaml: [yamlLanguage, EditorView.lineWrapping, hangingIndent],
  // A bare Jinja expression reads like Python, and Jinja's own parser would take it for text.
  expr: [pythonLanguage, EditorView.lineWrapping],
  template: [jinjaLanguage, EditorView.lineWrapping],
};

export type Language = keyof typeof LANGUAGES;

export const extensionsFor = (language: Language): Extension => [
  LANGUAGES[language],
  history(),
  indentOnInput(),
  bracketMatching(),
  syntaxHighlighting(COLOURS),
  keymap.of([...defaultKeymap, ...historyKeymap]),
];
