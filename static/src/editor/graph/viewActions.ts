import {
  CircleAlert,
  Command,
  FileCode,
  FlaskConical,
  Keyboard,
  Map as MapIcon,
  Play,
  Save,
  Scan,
  Search,
  SlidersHorizontal,
  Sparkles,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { GRID, type Point } from "../../canvas/geometry";
import { boxesOf, neighbour } from "../../canvas/survey";
import { toggleMinimap } from "../../canvas/ViewControls";
import { testsLink } from "../../testing/link";
import { inGroup, type Action, type Binding } from "./action";
import type { Desk, Prompt } from "./desk";

const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export function viewActions({ camera, ask }: Desk): Action[] {
  const asking = (prompt: Prompt) => () => ask(prompt);
  return inGroup("View", [
    { title: "Find", icon: Search, keys: ["Mod+F", "/"], run: asking({ kind: "find" }) },
    { title: "Command palette", icon: Command, keys: ["Mod+K"], reach: "fields", run: asking({ kind: "palette" }) },
    { title: "Fit to view", icon: Scan, keys: ["1"], menu: "canvas", run: camera.fit },
    { title: "Actual size", icon: ZoomIn, keys: ["0"], run: camera.resetZoom },
    { title: "Zoom in", icon: ZoomIn, keys: ["+", "="], run: camera.zoomIn },
    { title: "Zoom out", icon: ZoomOut, keys: ["-"], run: camera.zoomOut },
    { title: "Show or hide the minimap", icon: MapIcon, keys: ["M"], run: toggleMinimap },
    { title: "Keyboard shortcuts", icon: Keyboard, keys: ["?"], run: asking({ kind: "shortcuts" }) },
  ]);
}

export function workflowActions({ session, commands, navigate }: Desk): Action[] {
  const run = commands && (() => session.attend({ askingToRun: true }));
  // Edits save themselves, but the habit must not open the browser's dialog.
  const save = commands && (() => session.editor.save());
  const showTests = () => session.editor.save().then(() => navigate(testsLink(session.editor.state.saved.name)));
  return inGroup("Workflow", [
    { title: "Run", icon: Play, keys: ["Mod+Enter"], reach: "fields", run },
    { title: "Save now", icon: Save, keys: ["Mod+S"], reach: "dialogs", run: save },
    { title: "Ask the assistant", icon: Sparkles, run: commands && (() => session.show("assistant")) },
    { title: "Show settings", icon: SlidersHorizontal, run: () => session.show("settings") },
    { title: "Show problems", icon: CircleAlert, run: () => session.show("problems") },
    { title: "Show YAML", icon: FileCode, run: () => session.show("yaml") },
    { title: "Show tests", icon: FlaskConical, run: showTests },
  ]);
}

export function selectingKeys(desk: Desk): Binding[] {
  const arrows = Object.entries(DIRECTIONS).flatMap(([key, direction]) => [
    { keys: [key], run: () => step(desk, direction, []) },
    { keys: [`Mod+${key}`], run: () => step(desk, direction, desk.selection) },
    { keys: [`Shift+${key}`], run: () => nudge(desk, direction) },
  ]);
  return [...arrows, { keys: ["Escape"], run: () => desk.select([]) }];
}

function step({ diagram, cards, select }: Desk, direction: Point, keeping: string[]): void {
  const from = cards.at(-1);
  const all = [...diagram.cards.values()];
  const next = from ? neighbour(diagram, from, direction) : (all.find(({ isStart }) => isStart) ?? all[0]);
  if (next) select([...keeping.filter((id) => id !== next.id), next.id]);
}

function nudge({ commands, diagram, selection }: Desk, { x, y }: Point): void {
  if (boxesOf(diagram, selection).length > 0) commands?.nudge(selection, { x: 2 * GRID * x, y: 2 * GRID * y });
}
