// Where a playbook's steps lead. The server's `runtime/playbooks/outline.py` follows the same rules.

import { stepsOf, type DocumentNode, type JsonMap } from "../document/model";

export const END = "$end";
export const TARGET_FIELDS = { next: "next", true: "onTrue", false: "onFalse" };

export type Route = keyof typeof TARGET_FIELDS;

/** Where a route leaves a step. */
export interface Outlet {
  from: string;
  route: Route;
}

export interface Link extends Outlet {
  to: string;
}

export const routesOf = (step: JsonMap): Route[] => (step.type === "conditional" ? ["true", "false"] : ["next"]);

/** Where a route leads if it names no target. */
export const usualTarget = (steps: DocumentNode[], place: number, route: Route) =>
  steps[place + (route === "false" ? 2 : 1)]?.id ?? END;

export function linksOf(document: JsonMap): Link[] {
  const steps = stepsOf(document);
  return steps.flatMap((step, place) =>
    routesOf(step).map((route) => {
      const named = step[TARGET_FIELDS[route]];
      return { from: step.id, route, to: typeof named === "string" ? named : usualTarget(steps, place, route) };
    }),
  );
}

export const isAt = (outlet: Outlet) => (link: Link) => link.from === outlet.from && link.route === outlet.route;

/** Its `next`, or a conditional's true branch. */
export const mainLinkOf = (links: Link[], id: string) => links.find(({ from }) => from === id);
