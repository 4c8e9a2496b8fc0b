import { useEffect, useState } from "react";

const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "always" });
const MINUTES = { year: 525_600, month: 43_200, day: 1440, hour: 60, minute: 1 };

function relative(minutes: number): string {
  const [unit, size] = Object.entries(MINUTES).find(([, size]) => Math.abs(minutes) >= size) ?? [];
  return size ? RELATIVE.format(Math.round(minutes / size), unit as keyof typeof MINUTES) : "just now";
}

/** A moment, past or to come, relative to now. */
export function Ago({ at }: { at: string }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {relative((Date.parse(at) - now) / 60_000)}
    </time>
  );
}
