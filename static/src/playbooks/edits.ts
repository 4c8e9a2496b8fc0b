// Edits to a playbook, in place. A step's place in the list decides where it and those before it lead, so each edit
// says which links it wants, and targets are then written only where the order does not give them.

import { freeName } from "../document/edits";
import { asList, stepsOf, type DocumentNode, type JsonMap } from "../document/model";
import { END, isAt, linksOf, mainLinkOf, routesOf, TARGET_FIELDS, usualTarget, type Link, type Outlet } from "./flow";

const BLANKS = { text: { content: "" }, code: { language: "bash", content: "" }, conditional: { condition: "" } };
const VALID_ID = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u;

export type StepType = keyof typeof BLANKS;

const idsOf = (document: JsonMap) => stepsOf(document).map(({ id }) => id);
const placeOf = (document: JsonMap, id: string) => asList(document.steps).indexOf(findStep(document, id));
const redirected = (links: Link[], old: string, to: string) =>
  links.map((link) => (link.to === old ? { ...link, to } : link));

export const findStep = (document: JsonMap, id: string | undefined) => stepsOf(document).find((step) => step.id === id);
export const freeStepId = (document: JsonMap, type: StepType) => freeName(type, idsOf(document));

/** Of two links from one outlet, the earlier counts. */
function wire(document: JsonMap, links: Link[]): void {
  const steps = stepsOf(document);
  const targets = new Map(links.toReversed().map(({ from, route, to }) => [`${route} ${from}`, to]));
  steps.forEach((step, place) => {
    for (const route of routesOf(step)) {
      const [to, field] = [targets.get(`${route} ${step.id}`) ?? END, TARGET_FIELDS[route]];
      if (to === step[field]) continue;
      if (to === usualTarget(steps, place, route)) delete step[field];
      else step[field] = to;
    }
  });
}

function put(document: JsonMap, step: DocumentNode, place: number): void {
  document.steps = asList(document.steps).toSpliced(place, 0, step);
}

function takeOut(document: JsonMap, id: string): DocumentNode {
  return asList(document.steps).splice(placeOf(document, id), 1)[0] as DocumentNode;
}

/** Into the link that leaves an outlet, or with none at the start. A new conditional's false branch ends. */
export function addStep(document: JsonMap, type: StepType, id: string, outlet?: Outlet): void {
  const links = linksOf(document);
  const step = { id, type, ...BLANKS[type] };
  const to = (outlet ? links.find(isAt(outlet))?.to : idsOf(document)[0]) ?? END;
  const place = !outlet ? 0 : outlet.route === "false" ? Infinity : placeOf(document, outlet.from) + 1;
  put(document, step, place);
  const onward: Link = { from: id, route: type === "conditional" ? "true" : "next", to };
  wire(document, [onward, ...(outlet ? [{ ...outlet, to: id }] : []), ...links]);
}

/** What led to it goes on to where it led. */
export function removeStep(document: JsonMap, id: string): void {
  const [links, wasFirst] = [linksOf(document), idsOf(document)[0] === id];
  const heir =
    mainLinkOf(
      links.filter(({ to }) => to !== id && (to !== END || !wasFirst)),
      id,
    )?.to ?? END;
  takeOut(document, id);
  if (findStep(document, id)) return; // It was one of two with this id.
  if (wasFirst && findStep(document, heir)) put(document, takeOut(document, heir), 0);
  wire(document, redirected(links, id, heir));
}

export const leadTo = (document: JsonMap, link: Link) => wire(document, [link, ...linksOf(document)]);

export function renameStep(document: JsonMap, old: string, id: string): void {
  if (!VALID_ID.test(id)) throw new Error("Use up to 100 letters, digits, dashes and underscores.");
  if (findStep(document, id)) throw new Error("Another step has this id.");
  Object.assign(findStep(document, old) ?? {}, { id });
  if (findStep(document, old)) return;
  for (const step of stepsOf(document)) {
    for (const field of Object.values(TARGET_FIELDS)) if (step[field] === old) step[field] = id;
  }
}

/** The links between two steps that can change places: neither is a conditional, and only one leads to the other. */
export function swappable(document: JsonMap): Link[] {
  const [links, [first, ...later]] = [linksOf(document), stepsOf(document)];
  const arrivals = Map.groupBy(links, ({ to }) => to);
  const plain = new Set(later.filter(({ type }) => type !== "conditional").map(({ id }) => id));
  return links.filter(
    ({ from, route, to }) =>
      route === "next" && from !== to && to !== first?.id && plain.has(to) && arrivals.get(to)?.length === 1,
  );
}

export function swap(document: JsonMap, { from: one, to: other }: Link): void {
  const links = redirected(linksOf(document), one, other);
  const place = placeOf(document, one);
  const onward = mainLinkOf(links, other)?.to ?? END;
  put(document, takeOut(document, other), place);
  wire(document, [{ from: other, route: "next", to: one }, { from: one, route: "next", to: onward }, ...links]);
}
