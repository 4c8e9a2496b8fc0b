import { Search } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { lasting } from "../../runs/figures";
import { hasEnded } from "../../runs/status";
import { count } from "../../ui/text";
import { useJournal } from "../lens";
import { Scale } from "./scale";

const TICKS = [0, 0.25, 0.5, 0.75, 1];
const MOST_RESTS_DRAWN = 40;

/** Up to the run's end, or up to now. */
export function useScale(): Scale {
  const { events, seq, forked, status } = useJournal();
  const [now, setNow] = useState(Date.now);
  const isOver = hasEnded(status);
  useEffect(() => {
    const timer = isOver ? undefined : setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [isOver]);
  return useMemo(() => {
    const own = events.slice((forked?.seq ?? 1) - 1, seq);
    const latest = Date.parse(own.at(-1)?.at ?? "") || now;
    return new Scale(own, isOver ? latest : Math.max(latest, now));
  }, [events, seq, forked, isOver, now]);
}

/** Beside a long rest, a few milliseconds of work all round to one label. It is shown once, at the latest place. */
function ticksOf(scale: Scale) {
  const ticks = TICKS.map((place) => ({ place, label: lasting(Math.round(scale.elapsedAt(place))) }));
  return ticks.filter(({ label }, at) => at === 0 || (label !== ticks[at + 1]?.label && label !== ticks[0]?.label));
}

interface Props {
  scale: Scale;
  steps: number;
  text: string;
  onText: (text: string) => void;
}

export function Axis({ scale, steps, text, onText }: Props) {
  return (
    <div className="timeline-axis">
      <label className="row">
        <Search />
        <input
          type="search"
          aria-label="Find steps"
          placeholder={`Find among ${count(steps, "step")}`}
          value={text}
          onChange={({ target }) => onText(target.value)}
        />
      </label>
      <div className="timeline-ticks" aria-hidden>
        {ticksOf(scale).map(({ place, label }) => (
          <span key={place} style={{ left: `${100 * place}%` }}>
            {label}
          </span>
        ))}
      </div>
    </div>
  );
}

/** The rests that are drawn short, and the moment on show. */
export function Backdrop({ scale, until }: { scale: Scale; until: number | undefined }) {
  const moment = useJournal().events[(until ?? 0) - 1];
  return (
    <div className="timeline-backdrop" aria-hidden>
      <div className="timeline-track">
        {scale.rests.length <= MOST_RESTS_DRAWN &&
          scale.rests.map(({ from, to }) => (
            <span key={from} className="timeline-rest" style={scale.stretch(from, to)} />
          ))}
        {moment && (
          <span className="timeline-playhead" style={{ left: `${100 * scale.placeOf(Date.parse(moment.at))}%` }} />
        )}
      </div>
    </div>
  );
}
