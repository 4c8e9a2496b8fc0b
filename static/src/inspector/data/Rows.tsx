import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef, type ReactNode } from "react";

interface Props {
  label: string;
  count: number;
  rowHeight: number;
  className: string;
  keyOf?: (index: number) => string;
  /** For a table: the row that stays on top. */
  head?: ReactNode;
  row: (index: number) => ReactNode;
}

/** A scrolling list that draws only the rows in view. */
export function Rows({ label, count, rowHeight, className, keyOf, head, row }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing here is memoised.
  const virtual = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: keyOf,
    overscan: 12,
    useFlushSync: false,
  });
  const shown = virtual.getVirtualItems();
  const padding = {
    paddingTop: shown[0]?.start ?? 0,
    paddingBottom: virtual.getTotalSize() - (shown.at(-1)?.end ?? 0),
  };
  return (
    <div
      ref={scroller}
      className={`rows ${className}`}
      role={head ? "table" : "group"}
      aria-label={label}
      aria-rowcount={head ? count + 1 : undefined}
      tabIndex={0}
    >
      {head}
      <div className="rows-body" role={head ? "rowgroup" : undefined} style={padding}>
        {shown.map(({ key, index }) => (
          <div
            key={key}
            ref={virtual.measureElement}
            data-index={index}
            role={head ? "row" : undefined}
            aria-rowindex={head ? index + 2 : undefined}
          >
            {row(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
