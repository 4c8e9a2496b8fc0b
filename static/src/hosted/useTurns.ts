import { useEffect, useRef, useState } from "react";
import { ApiError } from "../api/client";
import { call, newKey, type Turn } from "./page";

type Change = Partial<Turn> & { more?: string };

const RETRY_MS = 2000;

export const isOpen = ({ state }: Partial<Turn>) => state !== "done" && state !== "failed";

async function* changesIn(response: Response): AsyncGenerator<Change> {
  const reader = (response.body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line) as Change;
  }
}

/** Follows a turn to its end, over as many connections as that takes. */
async function follow(key: string, onChange: (change: Change) => void, signal: AbortSignal, first?: Response) {
  for (let response = first; !signal.aborted; response = undefined) {
    try {
      for await (const change of changesIn(response ?? (await call(`/turns/${key}`, undefined, signal)))) {
        onChange(change);
        if (!isOpen(change)) return;
      }
    } catch (error) {
      if (error instanceof ApiError && !error.isPassing) {
        onChange({ state: "failed" });
        return;
      }
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

export function useTurns(earlier: Turn[]) {
  const [turns, setTurns] = useState(earlier);
  const following = useRef(new AbortController());
  // The same key for the same words, so that sending again after a lost answer starts nothing twice.
  const unsent = useRef<{ key: string; json: string }>(null);

  const change =
    (key: string) =>
    ({ more, ...facts }: Change) =>
      setTurns((all) =>
        all.map((turn) =>
          turn.key === key ? { ...turn, ...facts, ...(more && { reply: (turn.reply ?? "") + more }) } : turn,
        ),
      );

  useEffect(() => {
    for (const { key } of earlier.filter(isOpen)) void follow(key, change(key), following.current.signal);
  }, [earlier]);

  async function send(said: object) {
    const json = JSON.stringify(said);
    const key = unsent.current?.json === json ? unsent.current.key : newKey();
    const { signal } = following.current;
    unsent.current = { key, json };
    const response = await call("/turns", JSON.stringify({ key, ...said }), signal);
    unsent.current = null;
    setTurns((all) => [...all, { ...said, key, state: "working" }]);
    void follow(key, change(key), signal, response);
  }

  function clear() {
    following.current.abort();
    following.current = new AbortController();
    setTurns([]);
  }

  return { turns, send, clear };
}
