// How a run's figures are written.

import { count, duration } from "../ui/text";
import type { Usage } from "./events";

export const lasting = (ms: number) => duration(new Date(0).toISOString(), new Date(ms).toISOString());

/** A single call may cost a small part of a cent. */
export function dollars(usd: number): string {
  const digits = usd > 0 && usd < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString("en-US", { style: "currency", currency: "USD", ...digits });
}

/** Empty if nothing was spent. */
export function spending(usage: Usage | undefined): string {
  const tokens = usage ? usage.inputTokens + usage.outputTokens : 0;
  return dotted(tokens > 0 && count(tokens, "token"), !!usage?.usd && dollars(usage.usd));
}

export const dotted = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(" · ");
