import { parse } from "yaml";

const MAY_HOLD_A_LONG_NUMBER = /(?<![\d.])\d{16}/;

/** YAML or JSON that a person wrote. A whole number whose digits a browser would change is refused. */
export function readYaml(text: string, options: { merge?: boolean } = {}): unknown {
  if (!MAY_HOLD_A_LONG_NUMBER.test(text)) {
    try {
      return JSON.parse(text); // JSON is YAML too, but the browser reads a large text of it far faster.
    } catch {
      return parse(text, { ...options, logLevel: "error" });
    }
  }
  return parse(text, exactOnly, { ...options, intAsBigInt: true, logLevel: "error" });
}

function exactOnly(_: unknown, value: unknown): unknown {
  if (typeof value !== "bigint") return value;
  if (String(Number(value)) === String(value)) return Number(value);
  throw new Error(`A browser would round ${value}. Put it in quotes, or use a file and the command line`);
}
