// A case's `expect`, taken apart into the things that it checks.

import { asMap } from "../document/model";
import { sentence } from "../ui/text";
import { yamlOf } from "../versions/diff/marking";
import type { Actual, Result } from "./queries";

export interface Check {
  title: string;
  /** Within `expect`. */
  path: string[];
  /** Undefined if the case leaves it open. */
  expected: unknown;
  actual: unknown;
  fails: boolean;
}

function check(title: string, path: string[], expected: unknown, actual: unknown): Check {
  const fails = expected !== undefined && yamlOf(expected, true) !== yamlOf(actual, true);
  return { title, path, expected, actual, fails };
}

/** How the run ended, checked or not, and then whatever else the case names. */
export function checksOf(expected: Result["expected"], actual: Actual, labels: Map<string, string>): Check[] {
  const { status, outcome, output, error } = actual;
  const ending = Object.entries({ status, outcome, output, error: error?.code ?? null })
    .filter(([key, value]) => key in expected || value !== null)
    .map(([key, value]) => check(sentence(key), [key], expected[key], value));
  const byNode = (key: "visits" | "inputs", lead: string, otherwise: unknown) => {
    const found = new Map<string, unknown>(Object.entries(actual[key]));
    return Object.entries(asMap(expected[key])).map(([node, value]) =>
      check(`${lead} ${labels.get(node) ?? node}`, [key, node], value, found.get(node) ?? otherwise),
    );
  };
  return [...ending, ...byNode("inputs", "Inputs of", []), ...byNode("visits", "Visits to", 0)];
}
