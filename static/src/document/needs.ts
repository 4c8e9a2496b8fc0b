// What nodes need from the workflow round them: permissions, state keys and outcomes.

import { freeName, listAt, mapAt } from "./edits";
import { allNodes, asList, asMap, asText, nodesOf, permittedTools } from "./model";
import type { DocumentNode, JsonMap, ToolPermission } from "./model";

/** The parts of a document that these of its nodes rely on. */
export function needsOf(document: JsonMap, nodes: DocumentNode[]): JsonMap {
  const all = allNodes({ nodes });
  const { hosts, resources, grants } = asMap(document.permissions);
  const tools = permittedTools(document).filter((permission) => all.some((node) => mayCall(node, permission)));
  const urls = all.filter(({ type }) => type === "http").map(({ input }) => asMap(input).url ?? input);
  const permissions = withoutEmpty({
    tools,
    hosts: asList(hosts).filter((host) => urls.some((url) => mayReach(url, asText(host)))),
    resources: tools.some(({ tool }) => tool === "std/read_resource") ? asList(resources) : [],
    grants: asList(grants).filter((item) => tools.some(({ tool }) => asMap(item).grant === `tool:${tool}`)),
  });
  const state = Object.entries(asMap(asMap(document.stateSchema).properties));
  const properties = Object.fromEntries(state.filter(([key]) => all.some((node) => usesState(node, key))));
  const declared = asList(document.outcomes);
  const outcomes = declared.filter((name) => endsOf({ nodes }).some((end) => (end.outcome ?? declared[0]) === name));
  return withoutEmpty({ stateSchema: withoutEmpty({ properties }), outcomes, permissions });
}

export const withoutEmpty = (parts: Record<string, object>) =>
  Object.fromEntries(Object.entries(parts).filter(([, part]) => Object.keys(part).length > 0));

function mayCall({ type, tools, input }: DocumentNode, { id, tool }: ToolPermission): boolean {
  const isNamed = (name: unknown) => name === tool || (id !== undefined && name === id);
  if (type === "agent-request") return Array.isArray(tools) ? tools.some(isNamed) : !tool.startsWith("std/");
  const named = asMap(input).tool;
  if (typeof named === "string") return (type === "tool-call" || type === "approval") && isNamed(named);
  // The tool is computed, so it may be any.
  return type === "tool-call" ? input !== undefined : type === "approval" && named !== undefined;
}

function mayReach(url: unknown, host: string): boolean {
  const written = /https?:\/\/([\w.-]+)(?:[:/?#"']|$)/.exec(JSON.stringify(url ?? ""))?.[1];
  return url !== undefined && (written === undefined || written.toLowerCase() === host.split(":")[0]?.toLowerCase());
}

function usesState(node: DocumentNode, key: string): boolean {
  const reads = JSON.stringify(node).matchAll(/\bstate(?:\.(\w+)|\[\\?["'](.*?)\\?["']\])/g);
  return Object.hasOwn(asMap(node.write), key) || [...reads].some(([, word, quoted]) => (word ?? quoted) === key);
}

/** Gives a document what a fragment's nodes need, and lists what it newly permits. Changes the fragment to match. */
export function meetNeeds(document: JsonMap, fragment: JsonMap): string[] {
  const permitted = permitTools(document, fragment);
  for (const kind of ["hosts", "resources", "grants"]) {
    const present = asList(asMap(document.permissions)[kind]).map((item) => JSON.stringify(item));
    for (const item of asList(asMap(fragment.permissions)[kind])) {
      if (present.includes(JSON.stringify(item))) continue;
      listAt(mapAt(document, "permissions"), kind).push(item);
      if (typeof item === "string") permitted.push(item);
    }
  }
  for (const [key, schema] of Object.entries(asMap(asMap(fragment.stateSchema).properties))) {
    mapAt(mapAt(document, "stateSchema"), "properties")[key] ??= schema;
  }
  declareOutcomes(document, fragment);
  return permitted;
}

const endsOf = (graph: JsonMap) => nodesOf(graph).filter(({ type }) => type === "end");

/** An end that names no outcome gives the first. On both sides it must go on giving what it did. */
function declareOutcomes(document: JsonMap, fragment: JsonMap): void {
  const wanted = asList(fragment.outcomes);
  if (wanted.length === 0) return;
  const declared = document.outcomes ? asList(document.outcomes) : endsOf(document).length > 0 ? ["ok"] : [];
  const outcomes = [...new Set([...declared, ...wanted])];
  if (outcomes.length > declared.length) document.outcomes = outcomes;
  if (outcomes[0] !== wanted[0]) for (const end of endsOf(fragment)) end.outcome ??= wanted[0];
}

function permitTools(document: JsonMap, fragment: JsonMap): string[] {
  const permitted: string[] = [];
  const names = new Map<unknown, string>();
  for (const wanted of permittedTools(fragment)) {
    const present = permittedTools(document);
    const isAsStrict = ({ consent }: ToolPermission) => wanted.consent !== "ask" || consent === "ask";
    const alike = present.filter((permission) => permission.tool === wanted.tool && isAsStrict(permission));
    let permission = alike.find(({ id }) => id === wanted.id) ?? alike[0];
    if (!permission) {
      const taken = present.map(({ id }) => id);
      permission = wanted.id && taken.includes(wanted.id) ? { ...wanted, id: freeName(wanted.id, taken) } : wanted;
      listAt(mapAt(document, "permissions"), "tools").push(permission);
      permitted.push(wanted.tool);
    }
    if (wanted.id) names.set(wanted.id, permission.id ?? permission.tool);
  }
  for (const node of allNodes(fragment)) {
    const input = node.type === "tool-call" || node.type === "approval" ? asMap(node.input) : {};
    if (names.has(input.tool)) input.tool = names.get(input.tool);
    if (Array.isArray(node.tools)) node.tools = asList(node.tools).map((name) => names.get(name) ?? name);
  }
  return permitted;
}
