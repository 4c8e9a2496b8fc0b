import { useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import { toast } from "sonner";
import type { Request } from "../../api/types";
import { verdictOf } from "../kinds";
import { AT_THE_TOP } from "../useAnswer";
import { useAddress } from "./address";

const WIDE = matchMedia("(width >= 900px)");

function watchWidth(onChange: () => void) {
  WIDE.addEventListener("change", onChange);
  return () => WIDE.removeEventListener("change", onChange);
}

/**
 * Which request is shown. It changes only when this user moves or answers, never because the list did: a click meant
 * for one request must not land on another.
 */
export function useTriage(listed: Request[], isSettled: boolean) {
  const { request: shown, change } = useAddress();
  const isWide = useSyncExternalStore(watchWidth, () => WIDE.matches);
  const [answered, setAnswered] = useState<ReadonlySet<string>>(new Set());
  // Where the shown one is, or was before it left the list.
  const [place, setPlace] = useState(0);
  const index = listed.findIndex(({ id }) => id === shown);
  if (index >= 0 && index !== place) setPlace(index);

  // The list can lag behind an answer.
  const isFresh = ({ id, status }: Request) => status !== "open" || !answered.has(id);
  const fresh = listed.filter(isFresh);

  function after(passed: string[]): string {
    const others = fresh.filter(({ id }) => !passed.includes(id));
    return (listed.slice(place).find((each) => others.includes(each)) ?? others.at(-1))?.id ?? "";
  }

  const show = (id: string) => change({ request: id }, { push: !isWide && !shown });
  const first = isWide && isSettled && !shown ? fresh[0]?.id : undefined;
  const showFirst = useEffectEvent(show);
  useEffect(() => {
    if (first) showFirst(first);
  }, [first]);

  function move(by: 1 | -1) {
    const target = listed[index < 0 ? Math.min(place + Math.min(by, 0), listed.length - 1) : index + by];
    if (target) show(target.id);
  }

  function leave(requests: Request[]) {
    const ids = requests.map(({ id }) => id);
    setAnswered((earlier) => new Set([...earlier, ...ids]));
    // The person may have moved on while the answer was under way.
    if (ids.includes(new URLSearchParams(location.search).get("request") ?? shown)) show(isWide ? after(ids) : "");
  }

  function onAnswered(request: Request) {
    const verdict = request.status === "open" ? "Your approval was counted" : verdictOf(request)[0];
    toast.success(verdict, { description: request.title.slice(0, 120), duration: 2500, ...AT_THE_TOP });
    leave([request]);
  }

  return { shown, isWide, following: after([shown]), show, move, leave, onAnswered };
}
