import { produce } from "immer";
import assert from "node:assert/strict";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";
import { applied, chanceFrom, graphsIn, IDS, normal, randomEdit, startingDocument } from "./edits.mjs";

const load = async (name) =>
  (await runnerImport(fileURLToPath(new URL(`../../static/src/drafts/${name}.ts`, import.meta.url)))).module;
const { merge, clashingIds, withIds } = await load("merge");
const { adopt } = await load("adopt");
const { History } = await load("history");

const SEEDS = Array.from({ length: 400 }, (_, seed) => seed);
const base = startingDocument();
const overTheWire = (document) => JSON.parse(JSON.stringify(document));
const nodeIn = (document, id) =>
  graphsIn(document)
    .flatMap(({ nodes }) => nodes)
    .find((node) => node.id === id);
const edited = (change) => produce(base, (document) => void change(document));

function twoSides(seed, { apart }) {
  const chance = chanceFrom(seed);
  const ours = ["a", ...IDS.slice(2).filter(() => chance.below(2))];
  const owned = apart ? [ours, IDS.filter((id) => !ours.includes(id))] : [ours, ours];
  return owned.map((ids, side) =>
    Array.from({ length: 1 + chance.below(6) }, () => randomEdit(chance, ids, ["mine", "theirs"][side])),
  );
}

function assertWhole(document, seed) {
  for (const { nodes, connections } of graphsIn(document)) {
    const ids = nodes.map(({ id }) => id);
    assert.equal(new Set(ids).size, ids.length, `seed ${seed}`);
    for (const { from, to } of connections) assert.ok(ids.includes(from) && ids.includes(to), `seed ${seed}`);
  }
  for (const id of IDS) assert.ok(nodeIn(document, id) || !document.layout[id], `seed ${seed}`);
  for (const id of IDS)
    assert.equal(Object.keys(nodeIn(document, id)?.input.y ?? { expr: 1 }).length, 1, `seed ${seed}`);
}

test("edits to different nodes merge as if made one after the other, and repaint nothing else", () => {
  for (const seed of SEEDS) {
    const [ours, others] = twoSides(seed, { apart: true });
    const [mine, theirs] = [applied(base, ours), applied(base, others)];
    const { document, conflicts } = merge(base, mine, overTheWire(theirs));
    assert.deepEqual([normal(document), conflicts], [normal(applied(mine, others)), []], `seed ${seed}`);
    for (const id of IDS.filter((id) => nodeIn(theirs, id) === nodeIn(base, id))) {
      assert.equal(nodeIn(document, id), nodeIn(mine, id), `seed ${seed}`);
    }
  }
});

test("edits to the same nodes lose no value, and either choice leaves a whole graph", () => {
  let conflicted = 0;
  for (const seed of SEEDS) {
    const [mine, theirs] = twoSides(seed, { apart: false }).map((edits) => applied(base, edits));
    const { document, conflicts } = merge(base, mine, overTheWire(theirs));
    const yielded = adopt(document, theirs, conflicts);
    for (const [side, result, written] of [
      [mine, document, /mine\d+/g],
      [theirs, yielded, /theirs\d+/g],
    ]) {
      assertWhole(result, seed);
      // A pin goes with its node.
      const values = JSON.stringify({ ...side, pins: undefined }).match(written) ?? [];
      for (const value of values) assert.ok(JSON.stringify(result).includes(value), `seed ${seed}: ${value}`);
    }
    for (const path of conflicts) assertWhole(adopt(document, theirs, [path]), seed);
    conflicted += conflicts.length > 0;
  }
  assert.ok(conflicted > SEEDS.length / 4);
});

test("the same edits on both sides are no conflict", () => {
  for (const seed of SEEDS) {
    const mine = applied(base, twoSides(seed, { apart: false })[0]);
    const { document, conflicts } = merge(base, mine, overTheWire(mine));
    assert.ok(document === mine && conflicts.length === 0, `seed ${seed}`);
  }
});

test("undo and redo take back and bring back one's own edits alone, with others' in between", () => {
  for (const seed of SEEDS) {
    const [ours, others] = twoSides(seed, { apart: true });
    const history = new History();
    let document = base;
    for (let turn = 0; turn < 6; turn++) {
      const next = applied(document, ours.slice(turn, turn + 1));
      if (next !== document) history.record(document, next, seed % 2 ? "typing" : undefined);
      document = applied(next, others.slice(turn, turn + 1));
    }
    const [latest, expected] = [document, applied(base, others)];
    while (history.abilities.canUndo) document = history.undo(document).document;
    assert.deepEqual(normal(document), normal(expected), `seed ${seed}`);
    while (history.abilities.canRedo) document = history.redo(document).document;
    assert.deepEqual(normal(document), normal(latest), `seed ${seed}`);
  }
});

test("undo leaves a field that someone else has changed since", () => {
  const history = new History();
  const mine = edited(({ nodes }) => Object.assign(nodes[1], { label: "Mine", timeout: "1s" }));
  history.record(base, mine);
  const undone = history.undo(produce(mine, ({ nodes }) => void (nodes[1].label = "Theirs")));
  assert.deepEqual(undone, {
    document: edited(({ nodes }) => (nodes[1].label = "Theirs")),
    conflicts: [["nodes", "a", "label"]],
  });
});

test("different fields of one node merge, and a form's fields keep their new order", () => {
  const mine = edited(({ nodes }) => (nodes[1].input = { y: nodes[1].input.y, x: 0 }));
  const theirs = edited(({ nodes }) => Object.assign(nodes[1].input, { x: 7, z: 8 }));
  const { document, conflicts } = merge(base, mine, theirs);
  assert.deepEqual([JSON.stringify(document.nodes[1].input), conflicts], ['{"y":{"expr":"1"},"x":7,"z":8}', []]);
});

test("two nodes that were added under one id are both kept, with their references", () => {
  const adding = (from) =>
    edited((document) => {
      document.nodes.push({ id: "set", type: "set", label: from });
      document.connections.push({ from, to: "set" });
      nodeIn(document, from).input.x = { expr: "nodes.set.output" };
    });
  const [mine, theirs] = [adding("a"), adding("b")];
  const { document, conflicts } = merge(base, withIds(mine, clashingIds(base, mine, theirs)), theirs);
  assert.deepEqual(conflicts, []);
  assert.deepEqual(document.connections.slice(-2), [
    { from: "b", to: "set" },
    { from: "a", to: "set_2" },
  ]);
  assert.deepEqual(
    ["a", "b"].map((id) => nodeIn(document, id).input.x.expr),
    ["nodes.set_2.output", "nodes.set.output"],
  );
});

test("a draft of any shape merges", () => {
  for (const junk of [7, null, "text", [7, null, { id: [] }, 7], JSON.parse('{"__proto__": {"tools": 7}}')]) {
    for (const field of ["nodes", "connections", "layout", "permissions", "constructor"]) {
      const { document } = merge(base, { ...base, [field]: junk }, { ...overTheWire(base), title: "Theirs" });
      assert.deepEqual([document.title, document[field]], ["Theirs", junk]);
    }
  }
});
