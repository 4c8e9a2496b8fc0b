import type { NodeTypes } from "../api/catalogue";
import { asList, asMap, asText, toolOf, type Connection, type DocumentNode, type JsonMap } from "./model";

/** What is known beyond the document itself. */
export interface Catalogue {
  types: NodeTypes;
  /** By the full name of a tool, which for a workflow is `workflow/NAME`. */
  outcomes: ReadonlyMap<string, string[]>;
}

export interface Routes {
  main: string[];
  optional: string[];
}

export function routesOf(document: JsonMap, node: DocumentNode, catalogue: Catalogue): Routes {
  const { main = ["next"], optional = [] } = catalogue.types.get(node.type)?.routes ?? {};
  const own = ownRoutes(document, node, catalogue, main);
  const unique = [...new Set(own?.length ? own : main)];
  const extra = unique.length ? [...new Set([...optional, "error"])] : [];
  return { main: unique, optional: extra.filter((route) => !unique.includes(route)) };
}

function ownRoutes(document: JsonMap, node: DocumentNode, { outcomes }: Catalogue, main: string[]) {
  switch (node.type) {
    case "switch": {
      const routes = asList(node.cases).map((item) => asMap(item).route as Connection["route"]);
      return [...routes.map((route) => String(route ?? "")).filter(Boolean), ...main];
    }
    case "child-workflow":
      return outcomes.get(`workflow/${asText(node.workflow)}`);
    case "tool-call":
      return outcomes.get(toolOf(document, node));
    default:
      return undefined;
  }
}

/** A connection may leave out the route when there is only one, and YAML reads `true` as a boolean. */
export const routeOf = (connection: Connection, routes: Routes) => String(connection.route ?? routes.main[0] ?? "next");
