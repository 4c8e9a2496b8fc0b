import { produce } from "immer";
import { drawDiagram } from "../canvas/diagram";
import { cardsIn } from "../canvas/survey";
import { allNodes, positionOf, type JsonMap } from "../document/model";
import type { Catalogue } from "../document/routes";
import { makeRoom } from "../editor/graph/adding";
import { stand } from "../editor/graph/drawn";
import type { Proposal } from "./assistant";

/** A model gives no positions. Where it puts nodes into a connection, what follows moves right, as it does by hand. */
export function withRoom(proposal: Proposal, catalogue: Catalogue): Proposal {
  const { before, difference } = proposal;
  const old = new Set(allNodes(before).map(({ id }) => id));
  const cut = difference.connections.filter(({ change, to }) => change === "removed" && positionOf(before, to));
  const after = cut.reduce((document: JsonMap, { from, to }) => {
    const diagram = drawDiagram(document, catalogue);
    const [source, target] = [diagram.cards.get(from), diagram.cards.get(to)];
    const arriving = diagram.links.filter((link) => link.to === to && !old.has(link.from));
    const inserted = arriving.flatMap((link) => diagram.cards.get(link.from) ?? []);
    if (!source || !target || target.x <= source.x || inserted.length === 0) return document;
    const cards = cardsIn(diagram, target.parent).flatMap((card) => (old.has(card.id) ? { ...card } : []));
    makeRoom(diagram, cards, { from, to }, Math.max(...inserted.map(({ x, width }) => x + width)));
    return produce(document, (draft) => stand(draft, diagram, cards));
  }, proposal.after);
  return { ...proposal, after };
}
