// What the user can do to the graph. Each command is one edit of the draft.

import { useMemo } from "react";
import { toast } from "sonner";
import { useCatalogue, useMayEdit } from "../api/catalogue";
import { COLUMN, freePlace } from "../canvas/arrange";
import type { CanvasEdits } from "../canvas/Canvas";
import { arrangeCards, drawDiagram, linkId, type Card, type Diagram } from "../canvas/diagram";
import { HEAD_HEIGHT, portY } from "../canvas/geometry";
import * as edits from "../document/edits";
import { asMap, asText, graphHolding, type JsonMap, type Position } from "../document/model";
import { checkNewId, renameNodes } from "../document/rename";
import { routeOf, type Catalogue } from "../document/routes";
import type { DraftEditor } from "./draft";
import { useSession, type Session } from "./session";
import { newNode, type Choice } from "./starters";

const ROOM_FOR_A_CARD = 2 * HEAD_HEIGHT;

export class Commands implements CanvasEdits {
  private readonly editor: DraftEditor;

  constructor(
    private readonly session: Session,
    private readonly catalogue: Catalogue,
  ) {
    this.editor = session.editor;
  }

  move(positions: [string, Position][]): void {
    this.editGraph((document) => edits.place(document, positions));
  }

  connect(from: string, route: string, to: string): void {
    this.editGraph((document, { links }) => {
      if (!links.some(({ id }) => id === linkId(from, route, to))) edits.connect(document, from, route, to);
    });
  }

  remove(nodeIds: string[], linkIds: string[] = []): void {
    this.undoable(nodeIds.length > 0 ? "Node deleted" : "Connection removed", (document, { cards }) => {
      edits.removeNodes(document, nodeIds);
      edits.disconnect(document, (connection) => {
        const source = cards.get(connection.from);
        return !!source && linkIds.includes(linkId(source.id, routeOf(connection, source.routes), connection.to));
      });
    });
  }

  tidy(): void {
    this.undoable("Layout tidied", (document, { cards, links }) => {
      edits.place(document, arrangeCards([...cards.values()], links));
    });
  }

  /** Adds a node after a selected one, on its first open route, or else near a given place. Gives its id. */
  add(choice: Choice, after: string | undefined, near: Position): string {
    const id = edits.freeNodeId(this.editor.state.document, choice.idStem);
    this.editGraph((document, diagram) => {
      const source = diagram.cards.get(after ?? "");
      const route = source && openRoute(source, diagram);
      const wish: Position = source ? [source.x + COLUMN, source.y + dropTo(source, route)] : near;
      edits.addNode(document, newNode(document, id, choice));
      edits.place(document, [[id, freePlace(wish, ROOM_FOR_A_CARD, [...diagram.cards.values()])]]);
      if (source && route) edits.connect(document, source.id, route, id);
    });
    return id;
  }

  setWorkflowField(key: string, value: unknown): void {
    this.editor.edit((document) => edits.setField(document, key, value));
  }

  setNodeField(id: string, key: string, value: unknown): void {
    this.editor.edit((document) => {
      // Choosing one of the server's tools in a form permits it, as adding it from the picker does.
      const tool = key === "input" ? asText(asMap(value).tool) : "";
      if (this.catalogue.tools.some(({ name }) => name === tool)) edits.permitTool(document, tool);
      edits.setNodeField(document, id, key, value);
    });
  }

  /** Whatever refers to the node follows it. Throws if the id is not valid or not free. */
  rename(id: string, newId: string): void {
    if (id === newId) return;
    checkNewId(this.editor.state.document, newId);
    this.editor.edit((document) => renameNodes(document, new Map([[id, newId]])));
    const follow = (other: string) => (other === id ? newId : other);
    const { selection, opened, lit } = this.session.attention.getState();
    this.session.attend({ selection: selection.map(follow), opened: opened && follow(opened), lit: lit.map(follow) });
  }

  /** Of the workflow, or of the body that holds the node. */
  makeStart(id: string): void {
    this.editor.edit((document) => edits.setField(graphHolding(document, id) ?? {}, "start", id));
  }

  unpin(id: string): void {
    this.undoable("Pin removed", (document) => edits.setField(asMap(document.pins), id, undefined));
  }

  /** Cards that were laid out automatically are fixed where they stand, so that an edit moves nothing else. */
  private editGraph(change: (document: JsonMap, diagram: Diagram) => void): void {
    const diagram = drawDiagram(this.editor.state.document, this.catalogue);
    const places = [...diagram.cards.values()].map(({ id, x, y }): [string, Position] => [id, [x, y]]);
    this.editor.edit((document) => {
      edits.place(document, places);
      change(document, diagram);
    });
  }

  /** Offers to undo until the next edit, which undoing would take with it. */
  private undoable(message: string, change: (document: JsonMap, diagram: Diagram) => void): void {
    const before = this.editor.state.document;
    this.editGraph(change);
    const after = this.editor.state.document;
    if (after === before) return;
    const offer = toast(message, { action: { label: "Undo", onClick: () => this.editor.replace(before) } });
    const unsubscribe = this.editor.store.subscribe(({ document, isOpen }) => {
      if (document === after && isOpen) return;
      toast.dismiss(offer);
      unsubscribe();
    });
  }
}

/** None for someone who may only look. */
export function useCommands(): Commands | undefined {
  const session = useSession();
  const catalogue = useCatalogue();
  const mayEdit = useMayEdit();
  return useMemo(() => (mayEdit ? new Commands(session, catalogue) : undefined), [mayEdit, session, catalogue]);
}

const openRoute = (card: Card, { links }: Diagram) =>
  card.routes.main.find((route) => !links.some((link) => link.from === card.id && link.route === route));

/** The first route goes on in the same row, and the others lead below it. */
const dropTo = (card: Card, route: string | undefined) =>
  route === undefined || route === card.routes.main[0] ? 0 : portY(card.ports, route) - HEAD_HEIGHT / 2;
