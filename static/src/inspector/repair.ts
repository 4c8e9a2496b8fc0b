import type { Problem } from "../api/types";
import { asMap, type JsonMap } from "../document/model";
import type { DraftEditor } from "../editor/draft";

/** A repair's patch fits only the revision that was checked, so it is taken from the check of what is on screen. */
export async function repair(editor: DraftEditor, problem: Problem, title: string): Promise<void> {
  await editor.requireSaved();
  const alike = editor.state.saved.problems.filter(({ message }) => message === problem.message);
  const now = alike.find(({ path }) => String(path) === String(problem.path)) ?? alike[0];
  const patch = now?.repairs.find((each) => each.title === title)?.patch;
  if (patch)
    editor.edit((document) => patch.forEach((operation) => apply(document, operation as unknown as Operation)));
}

type Operation = { path: string } & (
  { op: "add" | "replace"; value: unknown } | { op: "remove" } | { op: "move"; from: string }
);

function apply(document: JsonMap, operation: Operation): void {
  const value = operation.op === "move" ? takeOut(document, operation.from) : asMap(operation).value;
  if (operation.op === "remove") takeOut(document, operation.path);
  if (value === undefined) return;
  const [parent, key] = locate(document, operation.path);
  if (!Array.isArray(parent)) parent[key] = value;
  else parent.splice(key === "-" ? parent.length : Number(key), operation.op === "replace" ? 1 : 0, value);
}

function takeOut(document: JsonMap, pointer: string): unknown {
  const [parent, key] = locate(document, pointer);
  if (Array.isArray(parent)) return parent.splice(Number(key), 1)[0];
  const value = parent[key];
  delete parent[key];
  return value;
}

function locate(document: JsonMap, pointer: string): [JsonMap | unknown[], string] {
  const keys = pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return [keys.slice(1, -1).reduce((part, key) => part[key] as JsonMap, document), keys.at(-1) ?? ""];
}
