// What the user can do to the graph. Each command is one edit of the draft, and so one step to undo.

import { useMemo } from "react";
import { useMayEdit } from "../api/catalogue";
import type { CanvasEdits, Spot } from "../canvas/controls";
import { drawDiagram, type Diagram } from "../canvas/diagram";
import { snap, type Point } from "../canvas/geometry";
import { boxesOf } from "../canvas/survey";
import * as edits from "../document/edits";
import { withFreeIds } from "../document/fragment";
import { graphHolding, withKey, type JsonMap } from "../document/model";
import { isNoteId, newNote, removeNotes, writeNote, type Note } from "../document/notes";
import { checkNewId, renameNodes } from "../document/rename";
import type { Catalogue } from "../document/routes";
import type { DraftEditor } from "./draft";
import { addAt, parentAt } from "./graph/adding";
import { pasteAt, type Place } from "./graph/copying";
import * as drawn from "./graph/drawn";
import { useSession, type Session } from "./session";
import { newNode, servingInput, type Choice } from "./starters";

export class Commands implements CanvasEdits {
  private readonly editor: DraftEditor;

  constructor(private readonly session: Session) {
    this.editor = session.editor;
  }

  private get catalogue(): Catalogue {
    return this.session.catalogue.getState();
  }

  move(positions: Map<string, Point>): void {
    this.editGraph((document, diagram) => drawn.move(document, diagram, positions));
  }

  nudge(ids: string[], by: Point): void {
    this.editGraph((document, diagram) => {
      const positions = new Map(boxesOf(diagram, ids).map(({ id, x, y }) => [id, { x: x + by.x, y: y + by.y }]));
      drawn.move(document, diagram, positions);
    }, `nudge ${ids.join()}`);
  }

  moveInto(parent: string | undefined, positions: Map<string, Point>): void {
    this.editGraph((document, diagram) => drawn.moveInto(document, diagram, parent, positions));
  }

  connect(from: string, route: string, to: string): void {
    this.editGraph((document, diagram) => drawn.link(document, diagram, from, route, to));
  }

  /** `ids` are those of nodes and notes. */
  remove(ids: string[], linkIds: string[] = []): void {
    this.editGraph((document, diagram) => {
      drawn.bridge(document, { ...diagram, links: diagram.links.filter(({ id }) => !linkIds.includes(id)) }, ids);
      drawn.unlink(document, diagram, linkIds);
      edits.removeNodes(document, ids);
      removeNotes(document, ids.filter(isNoteId));
    });
  }

  tidy(): void {
    const afresh = drawDiagram(withKey(this.editor.state.document, "layout", undefined), this.catalogue);
    this.editor.edit((document) => drawn.stand(document, afresh, afresh.cards.values()));
  }

  /** Gives the new node's id. */
  add(choice: Choice, spot: Spot): string {
    const id = edits.freeNodeId(this.editor.state.document, choice.idStem);
    this.session.learn(choice.calledOutcomes ?? {});
    this.editGraph((document, diagram) => {
      const [source, frame] = [spot.from, parentAt(diagram, spot)].map((id) => diagram.cards.get(id ?? ""));
      const node = newNode(document, id, choice, frame?.typeName);
      const input = source?.typeName === "agent-request" && !spot.to && servingInput(choice, source.id, spot.route);
      addAt(document, diagram, this.catalogue, input ? { ...node, input } : node, spot);
      // The agent goes on only if the answer comes back to it.
      if (input) edits.connect(edits.graphAt(document, frame?.id), id, "next", source.id);
    });
    return id;
  }

  /** Gives the ids of what was added, and what had to be permitted for it. */
  paste(fragment: JsonMap, place: Place) {
    const copy = withFreeIds(fragment, this.editor.state.document);
    let pasted = { ids: [] as string[], permitted: [] as string[] };
    this.editGraph((document, diagram) => (pasted = pasteAt(document, diagram, this.catalogue, copy, place)));
    return pasted;
  }

  addNote({ x, y }: Point): string {
    const note = newNote(snap(x), snap(y));
    this.editGraph((document) => writeNote(document, note));
    return note.id;
  }

  changeNote(id: string, change: Partial<Note>): void {
    this.editGraph(
      (document, { notes }) => {
        const note = notes.find((note) => note.id === id);
        if (note) writeNote(document, { ...note, ...change });
      },
      "text" in change ? `note ${id}` : undefined,
    );
  }

  /** Whatever refers to the node follows it. Throws if the id is not valid or not free. */
  rename(id: string, newId: string, label?: string): void {
    if (id !== newId) checkNewId(this.editor.state.document, newId);
    this.editor.edit((document) => {
      if (label !== undefined) edits.setNodeField(document, id, "label", label || undefined);
      if (id !== newId) renameNodes(document, new Map([[id, newId]]));
    });
    const follow = (other: string) => (other === id ? newId : other);
    const { selection, opened, lit } = this.session.attention.getState();
    this.session.attend({ selection: selection.map(follow), opened: opened && follow(opened), lit: lit.map(follow) });
  }

  /** Of the workflow, or of the body that holds the node. */
  makeStart(id: string): void {
    this.editGraph((document) => edits.setField(graphHolding(document, id) ?? {}, "start", id));
  }

  /** Cards that were placed automatically are fixed where they stand, so that an edit moves nothing else. */
  private editGraph(change: (document: JsonMap, diagram: Diagram) => unknown, undoneWith?: string): void {
    const diagram = drawDiagram(this.editor.state.document, this.catalogue);
    this.editor.edit((document) => {
      drawn.stand(document, diagram, diagram.cards.values());
      change(document, diagram);
    }, undoneWith);
  }
}

/** None for someone who may only look. */
export function useCommands(): Commands | undefined {
  const session = useSession();
  const mayEdit = useMayEdit();
  return useMemo(() => (mayEdit ? new Commands(session) : undefined), [mayEdit, session]);
}
