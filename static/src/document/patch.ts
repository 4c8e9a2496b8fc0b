import { isMap, type JsonMap } from "./model";

export type Operation = { op: "add" | "replace"; path: string; value: unknown } | { op: "remove"; path: string };

const same = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

/**
 * The JSON Patch from one document to another. Unlike general-purpose diffs it keeps the order of keys, which is the
 * order of a form's fields, and it removes one node as one operation instead of rewriting all that follow.
 */
export const patchBetween = (before: JsonMap, after: JsonMap) => diffMaps(before, after, "");

function diff(before: unknown, after: unknown, path: string): Operation[] {
  if (before === after) return [];
  if (Array.isArray(before) && Array.isArray(after)) return diffLists(before, after, path);
  if (isMap(before) && isMap(after) && keepsOrder(before, after)) return diffMaps(before, after, path);
  return [{ op: "replace", path, value: after }];
}

/** Whether `after` is `before` less some keys, with new ones only at the end. */
function keepsOrder(before: JsonMap, after: JsonMap): boolean {
  const keys = Object.keys(after);
  return Object.keys(before)
    .filter((key) => Object.hasOwn(after, key))
    .every((key, index) => key === keys[index]);
}

function diffMaps(before: JsonMap, after: JsonMap, path: string): Operation[] {
  return Object.keys({ ...before, ...after }).flatMap((key): Operation[] => {
    const at = `${path}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
    if (!Object.hasOwn(after, key)) return [{ op: "remove", path: at }];
    if (!Object.hasOwn(before, key)) return [{ op: "add", path: at, value: after[key] }];
    return diff(before[key], after[key], at);
  });
}

function diffLists(before: unknown[], after: unknown[], path: string): Operation[] {
  if (before.length === after.length) {
    return after.flatMap((item, index) => diff(before[index], item, `${path}/${index}`));
  }
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && same(before[head], after[head])) head++;
  while (head + tail < shorter && same(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  return [
    ...removed.map((): Operation => ({ op: "remove", path: `${path}/${head}` })),
    ...added.map((value, index): Operation => ({ op: "add", path: `${path}/${head + index}`, value })),
  ];
}
