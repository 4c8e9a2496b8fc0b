import {
  ArrowRightFromLine,
  ArrowUpRight,
  BetweenHorizontalStart,
  ClipboardPaste,
  Copy,
  CopyPlus,
  LogOut,
  Maximize2,
  Pencil,
  Plus,
  Redo2,
  Scissors,
  Spline,
  SquareDashedMousePointer,
  StickyNote,
  Trash2,
  Undo2,
  WandSparkles,
} from "lucide-react";
import type { Card } from "../../canvas/cards";
import type { Spot } from "../../canvas/controls";
import type { Point } from "../../canvas/geometry";
import { writeIn } from "../../canvas/NoteView";
import { below, freePlace } from "../../canvas/places";
import { boxesOf, cardsIn, lineage } from "../../canvas/survey";
import { isNoteId, newNote } from "../../document/notes";
import { inGroup, type Action } from "./action";
import { spotAfter, spotInside } from "./adding";
import { askToPaste, copy } from "./clipboard";
import { copyOf } from "./copying";
import { placeFor, type Desk } from "./desk";

export const spotFor = (desk: Desk, pointer?: Point): Spot =>
  desk.only ? spotAfter(desk.diagram, desk.only) : placeFor(desk, pointer);

export function addNote(desk: Desk, pointer?: Point): void {
  const { x, y } = placeFor(desk, pointer).at;
  const clear = pointer ?? freePlace(newNote(x, y), [...desk.diagram.cards.values(), ...desk.diagram.notes]);
  const id = desk.commands?.addNote(clear);
  if (!id) return;
  desk.select([id]);
  writeIn(id);
}

export function tidy({ commands, camera }: Desk): void {
  commands?.tidy();
  camera.fit();
}

export function buildActions(desk: Desk, pointer: Point | undefined): Action[] {
  const { commands, diagram, only, ask } = desk;
  const card = commands && only;
  return inGroup("Build", [
    {
      title: "Add a node",
      icon: Plus,
      keys: ["N"],
      menu: "canvas",
      run: commands && (() => ask({ kind: "add", spot: spotFor(desk, pointer) })),
    },
    {
      title: "Add a node inside",
      icon: BetweenHorizontalStart,
      keys: ["I"],
      menu: "selection",
      run: card?.isFrame && (() => ask({ kind: "add", spot: spotInside(diagram, card.id) })),
    },
    {
      title: "Connect or disconnect",
      icon: Spline,
      keys: ["C"],
      menu: "selection",
      run: card && card.routes.main.length > 0 && (() => ask({ kind: "connect", id: card.id })),
    },
    {
      title: "Add a note",
      icon: StickyNote,
      keys: ["S"],
      menu: "canvas",
      run: commands && (() => addNote(desk, pointer)),
    },
    { title: "Tidy up", icon: WandSparkles, keys: ["T"], menu: "canvas", run: commands && (() => tidy(desk)) },
  ]);
}

export function nodeActions(desk: Desk): Action[] {
  const { session, commands, selection, only, ask } = desk;
  const card = commands && only;
  const note = commands && selection.length === 1 && selection.find(isNoteId);
  const open = only ? () => session.attend({ opened: only.id }) : !!note && (() => writeIn(note));
  const openChild = !!only?.child && (() => desk.navigate(desk.childLink(only.child)));
  const actions = inGroup("Node", [
    { title: "Open", icon: Maximize2, keys: ["Enter"], reach: "canvas", run: open },
    { title: "Open the child workflow", icon: ArrowUpRight, keys: ["O"], run: openChild },
    { title: "Rename", icon: Pencil, keys: ["F2"], run: card && (() => ask({ kind: "rename", id: card.id })) },
    {
      title: "Make it the start",
      icon: ArrowRightFromLine,
      run: card && !card.isStart && (() => commands.makeStart(card.id)),
    },
    { title: "Move out of its container", icon: LogOut, run: !!card?.parent && (() => moveOut(desk, card)) },
  ]);
  return actions.map((action) => ({ ...action, menu: "selection" }));
}

function moveOut({ diagram, commands }: Desk, card: Card): void {
  const frame = lineage(diagram, card.parent)[0] as Card;
  const place = freePlace({ ...card, ...below([frame]) }, cardsIn(diagram, frame.parent));
  commands?.moveInto(frame.parent, new Map([[card.id, place]]));
}

export function duplicate(desk: Desk): void {
  const pasted = desk.commands?.paste(copyOf(desk.document, desk.diagram, desk.selection), placeFor(desk));
  if (pasted) desk.select(pasted.ids);
}

export function removeSelected({ commands, diagram, selection, select }: Desk): void {
  const links = diagram.links.map(({ id }) => id).filter((id) => selection.includes(id));
  commands?.remove(selection, links);
  select([]);
}

export function editActions(desk: Desk, pointer: Point | undefined): Action[] {
  const { commands, diagram, selection, session } = desk;
  const hasBoxes = boxesOf(diagram, selection).length > 0;
  const mayChange = commands && hasBoxes;
  const selectAll = () => desk.select([...cardsIn(diagram, undefined), ...diagram.notes].map(({ id }) => id));
  const cut = async () => (await copy(desk)) && removeSelected(desk);
  const undo = desk.canUndo && (() => session.editor.undo());
  const redo = desk.canRedo && (() => session.editor.redo());
  const paste = commands && (() => askToPaste(desk, pointer));
  return inGroup("Edit", [
    { title: "Undo", icon: Undo2, keys: ["Mod+Z"], reach: "panels", run: undo },
    { title: "Redo", icon: Redo2, keys: ["Mod+Shift+Z", "Mod+Y"], reach: "panels", run: redo },
    {
      title: "Duplicate",
      icon: CopyPlus,
      keys: ["Mod+D"],
      menu: "selection",
      run: mayChange && (() => duplicate(desk)),
    },
    { title: "Copy as YAML", icon: Copy, keys: ["Mod+C"], menu: "selection", run: hasBoxes && (() => copy(desk)) },
    { title: "Cut", icon: Scissors, keys: ["Mod+X"], menu: "selection", run: mayChange && cut },
    { title: "Paste", icon: ClipboardPaste, keys: ["Mod+V"], menu: "canvas", run: paste },
    { title: "Select all", icon: SquareDashedMousePointer, keys: ["Mod+A"], menu: "canvas", run: selectAll },
    {
      title: "Delete",
      icon: Trash2,
      keys: ["Delete", "Backspace"],
      menu: "selection",
      run: commands && selection.length > 0 && (() => removeSelected(desk)),
    },
  ]);
}
