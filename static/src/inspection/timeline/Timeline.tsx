import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useEffectEvent, useMemo, useRef, useState, type KeyboardEvent } from "react";
import { outwards, type Step } from "../../runs/steps";
import { entryTo, useJournal } from "../lens";
import { stepAt } from "../moments";
import { useFamily } from "../names";
import { Axis, Backdrop, useScale } from "./Axis";
import { found, treeOf, type Folds, type Part, type Row } from "./rows";
import "./timeline.css";
import { TimelineRow } from "./TimelineRow";

const ROW_HEIGHT = 28;

interface Props {
  picked: Step | undefined;
  until: number | undefined;
  onPick: (step: Step | undefined) => void;
}

/** Every step as a bar in time. Only the rows in view are drawn. */
export function Timeline({ picked, until, onPick }: Props) {
  const [whole, family, scale] = [useJournal(), useFamily(), useScale()];
  const [text, setText] = useState("");
  const { folds, fold, cursor, setCursor } = useFolds(picked);
  const { seq } = whole;
  const rows = useMemo(
    () => (seq === 0 ? [] : text.trim() ? found(whole, family, text) : treeOf(whole, folds)),
    [whole, seq, family, text, folds],
  );
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing that it gives is memoised.
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    useFlushSync: false,
  });
  const places = useMemo(() => new Map(rows.map(({ part }, index) => [part.id, index])), [rows]);
  const replayed = until === undefined ? [] : [...outwards(stepAt(whole, until))];
  const followed = cursor ?? replayed.flatMap(({ id, scope }) => [id, scope.id]).find((id) => places.has(id));
  const at = places.get(followed ?? 0) ?? -1;
  const isListed = at >= 0;
  const reveal = useEffectEvent(() => virtual.scrollToIndex(at));
  useEffect(() => {
    if (isListed) reveal();
  }, [followed, isListed]);

  function choose(part: Part) {
    onPick("node" in part ? part : entryTo(part, picked?.node));
  }

  function moveTo(row: Row | undefined) {
    if (row && "node" in row.part) onPick(row.part);
    if (row) setCursor(row.part.id);
  }

  function press(event: KeyboardEvent) {
    const row = rows[at];
    const action = {
      ArrowDown: () => moveTo(rows[at + 1]),
      ArrowUp: () => moveTo(rows[at - 1]),
      Home: () => moveTo(rows[0]),
      End: () => moveTo(rows.at(-1)),
      ArrowRight: () => row && fold(row.part.id, true),
      ArrowLeft: () => row && fold(row.part.id, false),
      Enter: () => row && choose(row.part),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const shown = virtual.getVirtualItems();
  return (
    <section className="timeline" aria-label="Timeline">
      <Axis scale={scale} steps={whole.everyStep.size} text={text} onText={setText} />
      <div className="timeline-body">
        <div
          ref={scroller}
          className="timeline-rows"
          role={rows.length > 0 ? "tree" : "status"}
          aria-label="Steps"
          aria-activedescendant={shown.some(({ index }) => index === at) ? `part-${followed}` : undefined}
          tabIndex={0}
          onKeyDown={press}
        >
          {rows.length === 0 && <p className="faint">{text ? "No step matches." : "No step has started."}</p>}
          <div style={{ height: virtual.getTotalSize(), paddingTop: shown[0]?.start }}>
            {shown.map(({ index }) => {
              const row = rows[index] as Row;
              const marks = { isPicked: row.part === picked, isCurrent: index === at, withPlace: text !== "" };
              return <TimelineRow key={row.part.id} {...{ row, scale, until, fold, choose, ...marks }} />;
            })}
          </div>
        </div>
        <Backdrop scale={scale} until={until} />
      </div>
    </section>
  );
}

/** Picking a step, here or anywhere else, opens what it is within and puts the cursor on it. */
function useFolds(picked: Step | undefined) {
  const [folds, setFolds] = useState<Folds>(new Map());
  const [cursor, setCursor] = useState<number>();
  const [revealed, setRevealed] = useState<Step>();
  if (picked !== revealed) {
    const around = [...outwards(picked)].flatMap(({ id, scope }) => [id, scope.id]).slice(1);
    setFolds(new Map([...folds, ...around.map((id) => [id, true] as const)]));
    setRevealed(picked);
    setCursor(picked?.id);
  }
  return { folds, cursor, setCursor, fold: (id: number, isOpen: boolean) => setFolds(new Map(folds).set(id, isOpen)) };
}
