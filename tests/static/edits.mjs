// Seeded documents and edits. Each edit stays within what it is given to own, so two sides can be kept apart or not.

import { produce } from "immer";

export function chanceFrom(seed) {
  let state = seed * 7919 + 1;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  return { below, pick: (items) => items[below(items.length)] };
}

export const IDS = ["a", "b", "c", "d", "e", "f", "in1", "in2"];

export function startingDocument() {
  const chain = (ids) => ({
    start: ids[0],
    nodes: ids.map((id) => ({ id, type: "set", label: id, input: { x: 0, y: { expr: "1" } } })),
    connections: ids.slice(1).map((to, at) => ({ from: ids[at], to })),
  });
  const top = chain(["first", ...IDS.slice(0, 6)]);
  top.nodes.push({ id: "box", type: "map", body: chain(["in0", "in1", "in2"]) });
  return { name: "w", ...top, layout: Object.fromEntries(IDS.map((id, at) => [id, [at, 0]])) };
}

export const graphsIn = (document) => [document, document.nodes.find(({ id }) => id === "box").body];

/** `tag` makes this side's values and new ids its own. */
export function randomEdit(chance, owned, tag) {
  const [id, other, kind] = [chance.pick(owned), chance.pick(owned), chance.below(11)];
  const value = `${tag}${chance.below(1e6)}`;
  return (before) =>
    produce(before, (document) => {
      const graph = graphsIn(document).find(({ nodes }) => nodes.some((node) => node.id === id));
      const node = graph?.nodes.find((each) => each.id === id);
      if (!node) return;
      const isLinked = graph.connections.some(({ from, to }) => from === id && to === other);
      [
        () => (node.label = value),
        () => delete node.label,
        () => (node.input.x = value),
        () => (node.input.y = { [value.at(-1) > "4" ? "expr" : "template"]: value }),
        () => (document.layout[id] = [value.length, Number(value.slice(tag.length))]),
        () => (document.categories ??= []).push(value),
        () => ((document.pins ??= {})[id] = { steps: [{ output: value }] }),
        () => ((document.layout.$notes ??= {})[value] = { text: value, at: [0, 0] }),
        () =>
          isLinked || !graph.nodes.some((each) => each.id === other) || graph.connections.push({ from: id, to: other }),
        () => {
          graph.nodes.push({ id: value, type: "set", input: {} });
          graph.connections.push({ from: id, to: value });
        },
        () => {
          graph.nodes = graph.nodes.filter((each) => each.id !== id);
          graph.connections = graph.connections.filter(({ from, to }) => from !== id && to !== id);
          delete document.layout[id];
          delete document.pins?.[id];
        },
      ][kind]();
    });
}

export const applied = (document, edits) => edits.reduce((edited, edit) => edit(edited), document);

/** Without the order of lists and without empty holders, in which two right results may differ. */
export function normal(value) {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) {
    if (typeof value[0] === "number") return value;
    return value.map(normal).sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  }
  const isEmpty = ([key, part]) => ["pins", "$notes", "categories"].includes(key) && Object.keys(part).length === 0;
  const entries = Object.entries(value).filter((entry) => !isEmpty(entry));
  return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b)).map(([key, part]) => [key, normal(part)]));
}
