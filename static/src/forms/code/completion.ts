import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  currentCompletions,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { globalCompletion, localCompletionSource } from "@codemirror/lang-python";
import { Prec, type Extension } from "@codemirror/state";
import { keymap, type EditorView } from "@codemirror/view";
import type { Callable } from "../assistant";
import { accessor, keysOf, KIND_NAMES, kindOf, knownAt, type Known } from "../known";
import type { Language } from "./languages";

export interface Vocabulary {
  names: Known;
  functions: Callable[];
}

const PATH = /(?<![\w.\]])[a-z_]\w*(?:\.\w+|\[(?:-?\d+|'[^']*'|"[^"]*")\])*$/i;
const KEY = /\[(-?\d+)\]|'([^']*)'|"([^"]*)"|(\w+)/g;
const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g;
const LONGEST_SAMPLE = 32;
const MOST_KEYS = 500;

const tagBefore = (before: string) => /\{[{%]((?:(?![}%]\}|\{[{%]).)*)$/s.exec(before)?.[1];
export const isInsideTag = (before: string) => tagBefore(before) !== undefined;

export function completionFor(language: Language, vocabulary: () => Vocabulary | undefined): Extension {
  if (language === "yaml") return [];
  const own = (context: CompletionContext) => {
    const known = vocabulary();
    return (known && complete(context, language, known)) ?? null;
  };
  return [
    Prec.highest(keymap.of([{ key: "Escape", run: dropUnseenList }])),
    autocompletion({
      override: language === "python" ? [own, localCompletionSource, globalCompletion] : [own],
      icons: false,
    }),
    closeBrackets(),
    keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap]),
  ];
}

/** A list with no match is not on screen, so it must not use up the Escape that closes the panel. */
function dropUnseenList(view: EditorView): boolean {
  if (currentCompletions(view.state).length === 0) closeCompletion(view);
  return false;
}

function complete(
  context: CompletionContext,
  language: Language,
  vocabulary: Vocabulary,
): CompletionResult | undefined {
  const text = context.state.sliceDoc(Math.max(0, context.pos - 2000), context.pos);
  const source = language === "template" ? tagBefore(text) : text;
  if (source === undefined) return;
  const word = /\w*$/.exec(source)?.[0] ?? "";
  const before = source.slice(0, source.length - word.length);
  const options = optionsAfter(before, language, vocabulary, context.explicit || word !== "");
  // A word that is complete needs no list over the next field.
  const left = options.filter(({ label }) => label.startsWith(word));
  if (left.length === 1 && left[0]?.label === word) return;
  return { from: context.pos - word.length, options };
}

function optionsAfter(before: string, language: Language, { names, functions }: Vocabulary, isWanted: boolean) {
  const callable = (kind: Callable["kind"]) => functions.filter((each) => each.kind === kind).map(callOption);
  if (/\[['"]$/.test(before)) return keyOptions(follow(names, before.slice(0, -2)), false);
  if (language === "python" || /['"]/.test(before.replace(QUOTED, ""))) return [];
  if (before.endsWith(".")) return keyOptions(follow(names, before.slice(0, -1)), true);
  if (/\|\s*$/.test(before)) return callable("filter");
  if (/\bis\s+(not\s+)?$/.test(before)) return callable("test");
  const isOperatorsTurn = /[\w\])'"]\s+$/.test(before) && !/\b(and|or|not|if|else|elif|in)\s+$/.test(before);
  return isWanted && !isOperatorsTurn ? [...keyOptions(names, false), ...callable("function")] : [];
}

function follow(names: Known, before: string): Known {
  const path = PATH.exec(before)?.[0];
  const keys = [...(path ?? "").matchAll(KEY)].map(([, at, ...name]) => (at ? Number(at) : name.join("")));
  return path ? keys.reduce(knownAt, names) : {};
}

function keyOptions(owner: Known, isAfterDot: boolean): Completion[] {
  const keys = kindOf(owner) === "array" ? [] : keysOf(owner).slice(0, MOST_KEYS);
  return keys.map((key, index) => ({
    label: String(key),
    detail: sample(knownAt(owner, key)),
    boost: -Math.min(index, 99),
    apply:
      isAfterDot && accessor(key).startsWith("[")
        ? (view, _, from, to) => {
            const insert = accessor(key);
            view.dispatch({ changes: { from: from - 1, to, insert }, selection: { anchor: from - 1 + insert.length } });
          }
        : undefined,
  }));
}

function sample(known: Known): string | undefined {
  const { value } = known;
  if (value === undefined || (typeof value === "object" && value !== null)) return KIND_NAMES[kindOf(known)];
  const isLong = typeof value === "string" && value.length > LONGEST_SAMPLE;
  return JSON.stringify(isLong ? `${value.slice(0, LONGEST_SAMPLE)}…` : value);
}

function callOption({ name, kind, usage, description }: Callable): Completion {
  const rest = kind === "function" ? usage : usage.replace(/^\([^,)]*(, )?/, "(");
  return {
    label: name,
    detail: rest === "()" && kind !== "function" ? undefined : rest,
    info: description.replaceAll("`", "").replace(/\s+/g, " "),
    apply: kind === "function" ? `${name}()` : undefined,
    boost: kind === "function" ? -99 : 0,
  };
}
