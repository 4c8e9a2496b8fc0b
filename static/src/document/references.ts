// Finds the node ids in expressions and templates, and puts others in their place.

import { asList, asMap, isMap, type DocumentNode, type JsonMap } from "./model";

export interface Renaming {
  ids: ReadonlyMap<string, string>;
  /** A join's output is keyed by the ids of the nodes that lead to it. By their old ids. */
  joins: ReadonlySet<string>;
}

const STRING = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
const WORD = String.raw`[\p{L}\p{M}\p{N}_]+`;
const KEY = String.raw`\s*\.\s*(${WORD})|\s*\[\s*(${STRING})\s*\]`;
const TOKEN = new RegExp(
  String.raw`(${STRING})(\s+(?:not\s+)?in\s+nodes\b(?!\s*[.[]))?|(\.\s*)?(${WORD})((?:${KEY})*)`,
  "gsu",
);
const KEYS = new RegExp(KEY, "gsu");
const RAW = String.raw`\{%[-+]?\s*raw\s*[-+]?%\}.*?\{%[-+]?\s*endraw\s*[-+]?%\}`;
const TAG = new RegExp(String.raw`${RAW}|\{#.*?#\}|\{\{|\{%`, "gs");
const BRACES = new RegExp(String.raw`${STRING}|%\}|[{}]`, "gs");
const PLAIN_DATA = new Set(["body", "schema", "outputSchema", "replySchema"]);

export function renameInNode(node: DocumentNode, renaming: Renaming): void {
  for (const key of Object.keys(node).filter((key) => !PLAIN_DATA.has(key))) {
    // The keys of `write` are those of the state, even if one is called "expr".
    const values = key === "write" ? Object.values(asMap(node.write)) : [node[key]];
    for (const value of values) renameInValue(value, renaming, key === "write" && node.type === "join");
  }
}

export function renameInPin(pin: unknown, renaming: Renaming): void {
  for (const step of asList(asMap(pin).steps)) renameInValue(asMap(step).output, renaming, false);
}

function renameInValue(value: unknown, renaming: Renaming, outputIsJoin: boolean): void {
  const form = isMap(value) && Object.keys(value).length === 1 ? Object.keys(value)[0] : undefined;
  if (form === "literal") return;
  if (form !== "expr" && form !== "template") {
    for (const part of isMap(value) ? Object.values(value) : asList(value)) renameInValue(part, renaming, outputIsJoin);
    return;
  }
  const written = value as JsonMap;
  const rewrite = (code: string) => renameInCode(code, renaming, outputIsJoin);
  const source = written[form];
  if (typeof source === "string") written[form] = form === "expr" ? rewrite(source) : rewriteTags(source, rewrite);
}

function rewriteTags(template: string, rewrite: (code: string) => string): string {
  let [result, done] = ["", 0];
  TAG.lastIndex = 0;
  for (let tag = TAG.exec(template); tag; tag = TAG.exec(template)) {
    if (tag[0].length > 2) continue;
    const [start, end] = [TAG.lastIndex, endOfCode(template, TAG.lastIndex)];
    result += template.slice(done, start) + rewrite(template.slice(start, end));
    done = TAG.lastIndex = end;
  }
  return result + template.slice(done);
}

/** A string or a map inside a tag may hold what looks like the tag's end. */
function endOfCode(template: string, start: number): number {
  let depth = 0;
  BRACES.lastIndex = start;
  for (let mark = BRACES.exec(template); mark; mark = BRACES.exec(template)) {
    if (mark[0] === "{") depth++;
    else if (mark[0].endsWith("}") && depth-- === 0) return mark.index;
  }
  return template.length;
}

function renameInCode(code: string, { ids, joins }: Renaming, outputIsJoin: boolean): string {
  return code.replace(TOKEN, (token, ...groups: (string | undefined)[]) => {
    const [text, inNodes, dot, root, path = ""] = groups;
    if (text && inNodes) return requoted(text, ids.get(text.slice(1, -1))) + inNodes;
    if (dot || !root) return token;
    const keys = [...path.matchAll(KEYS)].map(([written, word, quoted]) => {
      return { written, quoted, name: word ?? quoted?.slice(1, -1) ?? "" };
    });
    const readsJoin = root === "nodes" && joins.has(keys[0]?.name ?? "") && keys[1]?.name === "output";
    const places = readsJoin ? [0, 2] : root === "nodes" || (root === "output" && outputIsJoin) ? [0] : [];
    const renamed = keys.map(({ written, quoted, name }, place) => {
      const id = places.includes(place) ? ids.get(name) : undefined;
      if (id === undefined) return written;
      if (quoted) return `[${requoted(quoted, id)}]`;
      return /^[A-Za-z_]\w*$/.test(id) ? `.${id}` : `['${id}']`;
    });
    return root + renamed.join("");
  });
}

const requoted = (text: string, id: string | undefined) => (id ? text.charAt(0) + id + text.charAt(0) : text);
