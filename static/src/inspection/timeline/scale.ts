import type { JournalEvent } from "../../runs/events";

/** Of the time in which the run worked, how much all of its rests together may take up. */
const SHARE_OF_RESTS = 0.4;

interface Rest {
  from: number;
  to: number;
  /** What it and those before it were shortened by. */
  cut: number;
}

/** Time along the waterfall. Long rests are drawn short, or a day's wait for a person would hide every other step. */
export class Scale {
  readonly start: number;
  readonly rests: Rest[] = [];
  private readonly restLength: number;
  private readonly length: number;

  /** `events` are the run's own, without those that a fork inherited. */
  constructor(
    events: JournalEvent[],
    readonly end: number,
  ) {
    const timeOf = (index: number) => (events[index] ? Date.parse(events[index].at) : end);
    const waits: { from: number; to: number }[] = [];
    events.forEach(({ type }, index) => {
      if (type === "run.waiting" || type === "run.moved") waits.push({ from: timeOf(index), to: timeOf(index + 1) });
    });
    this.start = timeOf(0);
    const worked = waits.reduce((rest, { from, to }) => rest - (to - from), end - this.start);
    this.restLength = (Math.max(worked, 1) * SHARE_OF_RESTS) / waits.length;
    let cut = 0;
    for (const { from, to } of waits.filter(({ from, to }) => to - from > this.restLength)) {
      cut += to - from - this.restLength;
      this.rests.push({ from, to, cut });
    }
    this.length = Math.max(end - this.start - cut, 0) || 1;
  }

  /** From 0 to 1. */
  placeOf(time: number): number {
    const rest = this.rests.findLast(({ from }) => from <= time);
    const ahead = rest && time < rest.to ? ((rest.to - time) / (rest.to - rest.from)) * this.restLength : 0;
    const drawn = rest ? Math.max(time, rest.to) - rest.cut - ahead : time;
    return Math.min(Math.max((drawn - this.start) / this.length, 0), 1);
  }

  /** Milliseconds from the start to a place. */
  elapsedAt(place: number): number {
    const drawn = this.start + place * this.length;
    const rest = this.rests.findLast(({ to, cut }) => to - cut - this.restLength <= drawn);
    // A rest that begins at once stretches the rounding of its start to seconds.
    if (!rest || place === 0) return drawn - this.start;
    const beyond = drawn + rest.cut - rest.to;
    return rest.to + (beyond < 0 ? (beyond / this.restLength) * (rest.to - rest.from) : beyond) - this.start;
  }

  /** As a style. */
  stretch(from: number, to: number) {
    const left = this.placeOf(from);
    return { left: `${100 * left}%`, width: `${100 * (this.placeOf(to) - left)}%` };
  }
}
