import { Handle, Position } from "@xyflow/react";
import { Plus } from "lucide-react";
import { use, type MouseEvent } from "react";
import type { Card } from "./cards";
import { Controls, type Spot } from "./controls";
import { routeTone } from "./elements";

function useAdding(spot: Spot) {
  const { onAdd } = use(Controls);
  return (
    onAdd &&
    ((event: MouseEvent) => {
      event.stopPropagation();
      onAdd(spot);
    })
  );
}

/** Where a route leaves a card. A click adds a node on it, and a drag connects it. */
export function Outlet({ card, route }: { card: Card; route: string }) {
  const add = useAdding({ from: card.id, route });
  const title = add ? `${route}: click to add a node, or drag to connect` : route;
  return (
    <Handle id={route} type="source" position={Position.Right} isConnectable={!!add} title={title} onClick={add}>
      {add && card.open.includes(route) && (
        <span className="port-add">
          <Plus />
        </span>
      )}
    </Handle>
  );
}

export function AddBefore({ card }: { card: Card }) {
  return (
    <span className="port-add before nodrag" title="Add a node before the start" onClick={useAdding({ to: card.id })}>
      <Plus />
    </span>
  );
}

export function RouteRows({ className, card, routes }: { className: string; card: Card; routes: string[] }) {
  return (
    <ul className={className}>
      {routes.map((route) => (
        <li key={route} data-tone={routeTone(route)}>
          <span className="truncate">{route}</span>
          <Outlet card={card} route={route} />
        </li>
      ))}
    </ul>
  );
}
