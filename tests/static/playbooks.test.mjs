import { produce } from "immer";
import assert from "node:assert/strict";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";
import { chanceFrom } from "./edits.mjs";

// Browsers have it, but Node 20 does not.
Map.groupBy ??= (items, keyOf) =>
  new Map(items.map(keyOf).map((key) => [key, items.filter((item) => keyOf(item) === key)]));

const load = async (name) =>
  (await runnerImport(fileURLToPath(new URL(`../../static/src/${name}.ts`, import.meta.url)))).module;
const { linksOf } = await load("playbooks/flow");
const { addStep, removeStep, renameStep, swap, swappable } = await load("playbooks/edits");
const { placeSteps } = await load("playbooks/grid");
const { layOut } = await load("playbooks/layout");
const { merge } = await load("drafts/merge");

const TYPES = ["text", "code", "conditional"];

function randomPlaybook(seed) {
  const chance = chanceFrom(seed);
  const ids = Array.from({ length: 1 + chance.below(9) }, (_, place) => `s${place}`);
  const steps = ids.map((id) => {
    const type = TYPES[chance.below(3)];
    const named = (type === "conditional" ? ["onTrue", "onFalse"] : ["next"]).filter(() => chance.below(3) === 0);
    return {
      id,
      type,
      ...Object.fromEntries(named.map((field) => [field, ids[chance.below(ids.length + 1)] ?? "$end"])),
    };
  });
  return { kind: "playbook", steps };
}

const PLAYBOOKS = Array.from({ length: 300 }, (_, seed) => randomPlaybook(seed));
const edited = (playbook, change) => produce(playbook, (draft) => void change(draft));
const flowOf = (playbook) =>
  Object.fromEntries(linksOf(playbook).map(({ from, route, to }) => [`${from} ${route}`, to]));

test("a new step goes into its link, and no other link changes", () => {
  for (const playbook of PLAYBOOKS) {
    for (const { from, route, to } of linksOf(playbook)) {
      const added = edited(playbook, (draft) => addStep(draft, "conditional", "new", { from, route }));
      const changes = { [`${from} ${route}`]: "new", "new true": to, "new false": "$end" };
      assert.deepEqual(flowOf(added), { ...flowOf(playbook), ...changes });
      assert.deepEqual(flowOf(edited(added, (draft) => removeStep(draft, "new"))), flowOf(playbook));
    }
  }
});

test("a plain chain stays free of named targets", () => {
  const chain = edited({ steps: [] }, (draft) => {
    addStep(draft, "text", "a");
    addStep(draft, "text", "c", { from: "a", route: "next" });
    addStep(draft, "text", "b", { from: "a", route: "next" });
    swap(draft, swappable(draft)[0]);
    removeStep(draft, "c");
  });
  assert.deepEqual(
    chain.steps,
    ["b", "a"].map((id) => ({ id, type: "text", content: "" })),
  );
});

test("renaming, and swapping there and back, leave the flow as it was", () => {
  for (const playbook of PLAYBOOKS) {
    const renamed = edited(playbook, (draft) => renameStep(draft, "s0", "other"));
    assert.equal(JSON.stringify(flowOf(renamed)), JSON.stringify(flowOf(playbook)).replaceAll("s0", "other"));
    for (const link of swappable(playbook)) {
      const swapped = edited(playbook, (draft) => swap(draft, link));
      const restored = edited(swapped, (draft) => swap(draft, { from: link.to, to: link.from }));
      assert.deepEqual([restored.steps[0].id, flowOf(restored)], ["s0", flowOf(playbook)]);
    }
  }
});

test("edits to different steps merge, although one of them moves the others in the list", () => {
  const base = { steps: ["a", "b"].map((id) => ({ id, type: "text", content: "" })) };
  const mine = edited(base, (draft) => (draft.steps[1].content = "Mine"));
  const { document, conflicts } = merge(
    base,
    mine,
    edited(base, (draft) => addStep(draft, "code", "new")),
  );
  assert.deepEqual([document.steps.map(({ id, content }) => id + content), conflicts], [["new", "a", "bMine"], []]);
});

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const between = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

test("steps run left to right with false branches below, and nothing is drawn over a step", () => {
  for (const playbook of PLAYBOOKS) {
    const { boxes, tracks } = layOut(placeSteps(playbook), new Map([["s1", 220]]));
    const [all, about] = [[...boxes.values()], JSON.stringify(playbook)];
    for (const box of all)
      assert.deepEqual(
        all.filter((other) => overlap(box, other)),
        [box],
        about,
      );
    assert.equal(tracks.length, linksOf(playbook).length + 1);
    for (const { way, points } of tracks) {
      const legs = points.slice(1).map((point, at) => between(points[at], point));
      assert.ok(
        legs.every((leg) => !(leg.width && leg.height) && !all.some((box) => overlap(leg, box))),
        about,
      );
      if (way.isBack) continue;
      assert.ok(boxes.get(way.to).x > boxes.get(way.from).x, about);
      if (way.route === "false") assert.ok(way.to.row > way.from.row, about);
    }
  }
});
