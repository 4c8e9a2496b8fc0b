import { useEffect, useEffectEvent, useState } from "react";

/** For a search box: the text to show and its setter. `onPause` gets the text once typing has paused. */
export function useTyping(settled: string, onPause: (text: string) => void, quietMs: number) {
  // Set while the address is behind what has been typed.
  const [typed, setTyped] = useState<string>();
  const settle = useEffectEvent(() => {
    onPause(typed ?? "");
    setTyped(undefined);
  });
  useEffect(() => {
    const timer = typed === undefined ? undefined : setTimeout(settle, quietMs);
    return () => clearTimeout(timer);
  }, [typed, quietMs]);
  return [typed ?? settled, setTyped] as const;
}

/** The value, once it has stopped changing. */
export function useSettled<Value>(value: Value, quietMs: number): Value {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), quietMs);
    return () => clearTimeout(timer);
  }, [value, quietMs]);
  return settled;
}
