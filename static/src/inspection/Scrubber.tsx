import { Pause, Play, SkipForward, StepBack, StepForward } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { hasEnded } from "../runs/status";
import { Button, IconButton } from "../ui/Button";
import { useJournal } from "./lens";
import { describeMoment, stopsOf } from "./moments";
import { useFamily } from "./names";

const SLOWEST_BEAT_MS = 450;
const QUICKEST_BEAT_MS = 80;
const LONGEST_PLAY_MS = 20_000;

interface Props {
  /** The seq of the event on show. Without it, the run is shown as it is now. */
  until: number | undefined;
  onChange: (until: number | undefined) => void;
}

export function Scrubber({ until, onChange }: Props) {
  const [whole, family] = [useJournal(), useFamily()];
  const { seq, forked } = whole;
  const stops = useStops();
  const last = Math.max(stops.length - 1, 0);
  const placeOf = (at: number) => stops.findLastIndex((stop) => stop <= at);
  const place = until === undefined ? last : placeOf(until);
  const goTo = (to: number) => onChange(to >= last ? undefined : stops[Math.max(to, 0)]);
  const [isPlaying, setPlaying] = usePlaying(last, (stride) => {
    goTo(place + stride);
    return place + stride < last;
  });
  const happened = describeMoment(whole, family, until ?? seq);
  const share = (part: number) => `${(100 * part) / (last || 1)}%`;

  function move(to: number) {
    setPlaying(false);
    goTo(to);
  }

  function play() {
    if (place === last) goTo(0);
    setPlaying(!isPlaying);
  }

  return (
    <div className="scrubber row" role="group" aria-label="Replay">
      <span className="row icons">
        <IconButton small label="Earlier" icon={StepBack} onClick={() => move(place - 1)} />
        <IconButton
          small
          label={isPlaying ? "Pause" : "Replay the run"}
          icon={isPlaying ? Pause : Play}
          onClick={play}
        />
        <IconButton small label="Later" icon={StepForward} onClick={() => move(place + 1)} />
      </span>
      <input
        type="range"
        className="grow"
        aria-label="Moment of the run"
        aria-valuetext={happened}
        max={last}
        value={place}
        style={{ "--played": share(place), "--inherited": share(forked ? placeOf(forked.seq) : 0) } as object}
        onChange={({ target }) => move(target.valueAsNumber)}
      />
      <span className="scrubber-moment truncate" title={happened}>
        {happened}
      </span>
      <Button small icon={SkipForward} disabled={until === undefined} onClick={() => move(last)}>
        {hasEnded(whole.status) ? "End" : "Live"}
      </Button>
    </div>
  );
}

function useStops(): number[] {
  const { events, seq } = useJournal();
  return useMemo(() => stopsOf(events.slice(0, seq)), [events, seq]);
}

/** A long run takes several stops at each beat. `advance` gives false at the end. */
function usePlaying(stops: number, advance: (stride: number) => boolean) {
  const [isPlaying, setPlaying] = useState(false);
  const beatMs = Math.round(Math.min(Math.max(LONGEST_PLAY_MS / stops, QUICKEST_BEAT_MS), SLOWEST_BEAT_MS));
  const beat = useEffectEvent(() => setPlaying(advance(Math.round((stops * beatMs) / LONGEST_PLAY_MS) || 1)));
  useEffect(() => {
    const timer = isPlaying ? setInterval(beat, beatMs) : undefined;
    return () => clearInterval(timer);
  }, [isPlaying, beatMs]);
  return [isPlaying, setPlaying] as const;
}
