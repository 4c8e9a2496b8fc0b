// Cases as YAML text. The server has the last word on what is valid.

import { parse, parseDocument, stringify } from "yaml";
import { exampleOf } from "../deployments/page/curl";
import { asList, asMap, asText, type JsonMap } from "../document/model";
import type { Check } from "./checks";

export function starterCase(document: JsonMap, taken: string[]): string {
  let number = taken.length + 1;
  while (taken.includes(`case ${number}`)) number++;
  const input = exampleOf(asMap(document.inputSchema));
  return [
    stringify({ name: `case ${number}`, input }).trimEnd(),
    "# mocks: {a-tool-node: [{output: {ok: true}}], an-agent: [{says: Hello}]}",
    "# answers: {an-approval: [{decision: approve}]}",
    "expect:",
    "  status: completed",
    "",
  ].join("\n");
}

/** Of the cases in a test file, or of a single case. */
export function namesIn(source: string): string[] {
  try {
    const data = asMap(parse(source, { logLevel: "error" }));
    return ("cases" in data ? asList(data.cases) : [data]).map((each) => asText(asMap(each).name) || "unnamed");
  } catch {
    return [];
  }
}

/** The case, rewritten to expect what it gave. */
export function expectingActual(source: string, checks: Check[]): string {
  const document = parseDocument(source, { intAsBigInt: true });
  for (const { path, actual, fails } of checks) {
    if (fails) document.setIn(["expect", ...path], document.createNode(actual));
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
