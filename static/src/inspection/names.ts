// What the parts of a run are called.

import { createContext, use } from "react";
import type { RunSummary } from "../api/types";
import { allNodes, asMap, asText, labelOf, type DocumentNode, type JsonMap } from "../document/model";
import type { Scope, Step } from "../runs/steps";
import { sentence } from "../ui/text";

export function originOf({ kind, test, deployment, version }: RunSummary): string {
  if (kind === "playbook") return `Playbook walk · ${version ? `v${version}` : "draft"}`;
  return test ? "Test run" : `${deployment ?? "Deployed"} · v${version ?? "?"}`;
}

/** A run's workflow, and those that it calls. */
export class Family {
  private readonly nodes = new Map<JsonMap, Map<string, DocumentNode>>();

  constructor(
    readonly root: JsonMap,
    private readonly children: Record<string, JsonMap>,
  ) {
    for (const document of [root, ...Object.values(children)]) {
      this.nodes.set(document, new Map(allNodes(document).map((node) => [node.id, node])));
    }
  }

  everyNode = () => [...this.nodes.values()].flatMap((nodes) => [...nodes.values()]);
  documentOf = (scope: Scope | undefined) => (scope?.workflow && this.children[scope.workflow]) || this.root;
  nodeOf = ({ scope, node }: Step) => this.nodes.get(this.documentOf(scope))?.get(node) ?? { id: node, type: "" };

  /** Items and passes count from 0, as `index`, `iteration` and error messages do. */
  nameOf(part: Step | Scope): string {
    if ("node" in part) return part.isCall ? `Call ${asText(asMap(part.input).tool)}` : labelOf(this.nodeOf(part));
    return part.kind === "child" ? (part.workflow ?? "") : `${sentence(part.kind)} ${part.index.toLocaleString()}`;
  }
}

export const TheFamily = createContext(new Family({}, {}));
export const useFamily = () => use(TheFamily);

const PREVIEW_LENGTH = 80;

/** The start of a value, at a cost that does not depend on its size. */
export function preview(value: unknown): string {
  if (value === null || value === undefined) return "";
  const plain = typeof value === "object" ? Object.values(value).slice(0, 6) : [value];
  const texts = plain.map((each) => (typeof each === "object" ? "…" : String(each).slice(0, PREVIEW_LENGTH)));
  return texts.join(", ");
}

const PLURALS = { item: "items", pass: "passes", event: "events" };

/** As "3 passes". Empty unless they are a container's. */
export function countOf(scopes: Scope[]): string {
  const kind = scopes[0]?.kind;
  if (!kind || kind === "child" || kind === "run") return "";
  return `${scopes.length.toLocaleString()} ${scopes.length === 1 ? kind : PLURALS[kind]}`;
}
