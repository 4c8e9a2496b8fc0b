import { Plus, Unlink } from "lucide-react";
import type { Card } from "../../canvas/cards";
import { linkId } from "../../canvas/diagram";
import { Glyph } from "../../canvas/Glyph";
import { cardsIn } from "../../canvas/survey";
import { Chooser, type Entry } from "./Chooser";
import type { Desk } from "./desk";

/** Connecting without a pointer: each route of a node, with each node that it could lead to. */
export function ConnectDialog({ desk, card, onClose }: { desk: Desk; card: Card; onClose: () => void }) {
  const { diagram, commands, ask } = desk;
  const linked = new Set(diagram.links.map(({ id }) => id));
  const routes = new Set([...card.open, ...card.routes.main, ...card.ports.rows, ...card.ports.spare]);
  const targets = cardsIn(diagram, card.parent).sort((a, b) => Number(a === card) - Number(b === card));

  function entryFor(route: string, { id, label, type }: Card): Entry {
    const key = linkId(card.id, route, id);
    const entry = { key, group: `On ${route}`, words: id };
    if (linked.has(key)) {
      return { ...entry, icon: <Unlink />, title: `Disconnect ${label}`, choose: () => commands?.remove([], [key]) };
    }
    const icon = <Glyph type={type} small />;
    return { ...entry, icon, title: label, choose: () => commands?.connect(card.id, route, id) };
  }

  const entries = [...routes].flatMap((route) => {
    const choose = () => ask({ kind: "add", spot: { from: card.id, route } });
    const fresh = { key: `new ${route}`, group: `On ${route}`, icon: <Plus />, title: "A new node", choose };
    return [fresh, ...targets.map((target) => entryFor(route, target))];
  });
  return (
    <Chooser
      title={`Connect ${card.label}`}
      placeholder="Search routes and nodes"
      otherwise="Nothing matches. A connection stays within its body."
      entries={() => entries}
      onClose={onClose}
    />
  );
}
