import { diffWordsWithSpace } from "diff";
import type { ReactNode } from "react";
import { stringify } from "yaml";
import "./values.css";

// Past this many edits, marking words takes long and shows nothing useful.
const MOST_EDITS = 400;

export const yamlOf = (value: unknown, sortMapEntries = false) =>
  stringify(value, { lineWidth: 0, sortMapEntries }).trimEnd();

/** Text is shown bare only beside other text, so that "1" and 1 still look different. */
export function textsOf(before: unknown, after: unknown, sortKeys = false): [string, string] {
  const isText = [before, after].every((value) => value === null || (typeof value === "string" && value !== ""));
  const textOf = (value: unknown) => (isText && typeof value === "string" ? value : yamlOf(value, sortKeys));
  return [textOf(before), textOf(after)];
}

/** Both texts, with the words that only one of them has marked. */
export function marked([then, now]: [string, string]): [ReactNode, ReactNode] {
  const parts = diffWordsWithSpace(then, now, { maxEditLength: MOST_EDITS });
  if (!parts) return [then, now];
  return [
    parts.map(({ added, removed, value }, index) => !added && (removed ? <del key={index}>{value}</del> : value)),
    parts.map(({ added, removed, value }, index) => !removed && (added ? <ins key={index}>{value}</ins> : value)),
  ];
}
