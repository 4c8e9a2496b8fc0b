import { Handle, Position, type NodeProps } from "@xyflow/react";
import { ArrowUpRight, Plus } from "lucide-react";
import { memo, use } from "react";
import { Link } from "wouter";
import { useTrace } from "../runs/watch";
import { Button } from "../ui/Button";
import type { Card } from "./cards";
import { CardTags } from "./CardTags";
import { Controls, Landing } from "./controls";
import type { CardNode } from "./elements";
import { Glyph } from "./Glyph";
import { AddBefore, Outlet, RouteRows } from "./Ports";
import { Far } from "./viewport";

const STREAM_TAIL = 160;

export const CardView = memo(function CardView({ id, data, selected, isConnectable }: NodeProps<CardNode>) {
  const { card } = data;
  const { head, rows, spare } = card.ports;
  // Each card subscribes to its own facts, so one event repaints one card.
  const status = useTrace((trace) => trace.statusOf(id));
  const isNear = !use(Far);
  return (
    // With `nokey`, a Shift-click reaches the card instead of starting a selection box.
    <article
      className={card.isFrame ? "card frame nokey" : "card nokey"}
      data-family={card.type?.family}
      data-type={card.typeName}
      data-status={status}
      data-change={data.change}
      data-lit={data.isLit || undefined}
    >
      <header>
        <Handle type="target" position={Position.Left} isConnectable={isConnectable} isConnectableStart={false} />
        {isNear && <Face card={card} />}
        {head && <Outlet card={card} route={head} />}
        {isNear && card.isStart && isConnectable && <AddBefore card={card} />}
      </header>
      {card.isFrame && <Body card={card} />}
      {rows.length > 0 && <RouteRows className="card-routes" card={card} routes={rows} />}
      {selected && isConnectable && spare.length > 0 && <RouteRows className="card-spare" card={card} routes={spare} />}
      {isNear && <CardTags data={data} status={status} />}
      {isNear && status === "running" && <Stream id={id} />}
    </article>
  );
});

function Face({ card: { id, type, typeName, label, detail, child } }: { card: Card }) {
  const { childLink } = use(Controls);
  const title = type?.title ?? typeName;
  const subtitle = label === title ? detail || id : detail ? `${title} · ${detail}` : title;
  return (
    <>
      <Glyph type={type} />
      <div className="grow">
        <h3 title={label}>{label}</h3>
        <p className="truncate" title={subtitle}>
          {subtitle}
        </p>
      </div>
      {child && childLink && (
        <Link
          className="card-child nodrag"
          href={childLink(child)}
          aria-label={`Open ${child}`}
          title={`Open ${child}`}
        >
          <ArrowUpRight />
        </Link>
      )}
    </>
  );
}

function Body({ card }: { card: Card }) {
  const { onAdd } = use(Controls);
  return (
    <div className="frame-body" data-landing={use(Landing) === card.id || undefined}>
      {card.isEmpty && onAdd && (
        <span className="nodrag" onClick={(event) => event.stopPropagation()}>
          <Button icon={Plus} onClick={() => onAdd({ parent: card.id })}>
            Add a node inside
          </Button>
        </span>
      )}
    </div>
  );
}

function Stream({ id }: { id: string }) {
  const text = useTrace((trace) => trace.streamOf(id));
  if (!text) return null;
  return <p className="card-stream">{text.length > STREAM_TAIL ? `…${text.slice(-STREAM_TAIL)}` : text}</p>;
}
