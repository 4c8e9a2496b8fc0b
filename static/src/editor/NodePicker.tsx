import { useMemo } from "react";
import type { NodeTypes } from "../api/catalogue";
import type { NodeType } from "../api/types";
import type { Spot } from "../canvas/controls";
import type { Diagram } from "../canvas/diagram";
import { Glyph } from "../canvas/Glyph";
import { asText } from "../document/model";
import { useOffers, type Callables } from "../search/offers";
import { gistOf } from "../ui/text";
import { Chooser, type Entry } from "./graph/Chooser";
import type { Desk } from "./graph/desk";
import { useDraftCatalogue } from "./session";
import { SHORT_NAMES, type Choice } from "./starters";

const FAMILIES: Record<NodeType["family"], string> = {
  model: "Models",
  human: "People",
  effect: "Actions",
  code: "Code",
  logic: "Logic",
  container: "Repeat and reuse",
  wait: "Waiting",
};

/** What people coming from other tools would look for. */
const OTHER_NAMES: Partial<Record<string, string>> = {
  "agent-request": "ai llm gpt prompt chat",
  "await-signal": "wait event webhook",
  "child-workflow": "subworkflow sub-workflow execute",
  code: "python script function",
  condition: "if else branch filter",
  end: "stop return respond output",
  escalation: "notify alert",
  http: "api rest url fetch",
  join: "merge",
  loop: "while until",
  map: "for each items batch",
  set: "edit fields variable",
  sleep: "wait delay pause",
  "user-input": "form question ask",
};

type Offer = Choice & Pick<Entry, "group" | "title" | "words"> & { about: string };

function offersOf(types: NodeTypes, { tools, workflows }: Callables, own: string): Offer[] {
  const nodeTypes = Object.entries(FAMILIES).flatMap(([family, group]) =>
    [...types.values()]
      .filter((type) => type.family === family)
      .map(({ type, title, description: about }) => {
        const words = `${type} ${OTHER_NAMES[type] ?? ""}`;
        return { group, type, title, label: title, idStem: SHORT_NAMES[type] ?? type, about, words };
      }),
  );
  const children = workflows
    .filter(({ kind, name, latestVersion }) => kind === "workflow" && latestVersion !== null && name !== own)
    .map(({ name, title, description: about, outcomes }) => {
      const choice = { type: "child-workflow", label: title, idStem: name, workflow: name };
      const calledOutcomes = { [`workflow/${name}`]: outcomes };
      return { ...choice, calledOutcomes, group: "Published workflows", title, about, words: name };
    });
  const calls = tools.map(({ name, description: about, outcomes }) => {
    const [toolset = "", label = name] = name.split(/\/(.*)/);
    const choice = { type: "tool-call", label, idStem: label, tool: name, calledOutcomes: { [name]: outcomes } };
    return { ...choice, group: `Tools of ${toolset}`, title: name, about };
  });
  return [...nodeTypes, ...children, ...calls];
}

const firstSentence = (text: string) => gistOf(text).split(/(?<=\.)\s/)[0];

/** Everything that can be added at a spot. */
export function useAdditions(
  { document, commands, select }: Desk,
  spot: Spot,
  { tools, workflows }: Callables,
): Entry[] {
  const { types } = useDraftCatalogue();
  const own = asText(document.name);
  return useMemo(() => {
    // Nothing follows an end.
    const offers = commands
      ? offersOf(types, { tools, workflows }, own).filter(({ type }) => !(spot.to && type === "end"))
      : [];
    return offers.map((offer) => ({
      ...offer,
      key: `add ${offer.type} ${offer.tool ?? offer.workflow ?? ""}`,
      icon: <Glyph type={types.get(offer.type)} />,
      aliases: offer.words?.split(" "),
      about: firstSentence(offer.about),
      words: offer.tool ?? offer.workflow ?? `${offer.words ?? ""} ${offer.about}`,
      subject: offer.tool ?? offer.workflow,
      choose: () => commands && select([commands.add(offer, spot)]),
    }));
  }, [types, tools, workflows, own, commands, select, spot]);
}

export function NodePicker({ desk, spot, onClose }: { desk: Desk; spot: Spot; onClose: () => void }) {
  const offers = useOffers({ tools: true, workflows: { kind: "workflow", published: true } });
  const entries = useAdditions(desk, spot, offers);
  return (
    <Chooser
      title={`Add a node ${whereIs(desk.diagram, spot)}`.trim()}
      placeholder="Search nodes and tools"
      otherwise="Nothing matches. Admins add tools under Admin, as toolsets."
      entries={() => entries}
      server={offers}
      onClose={onClose}
    />
  );
}

function whereIs({ cards }: Diagram, { from, route, to, parent }: Spot): string {
  const [source, target, frame] = [from, to, parent].map((id) => cards.get(id ?? ""));
  if (source && target) return `between ${source.label} and ${target.label}`;
  if (source) return `after ${source.label}${route === source.ports.head ? "" : `, on ${route ?? ""}`}`;
  return target ? `before ${target.label}` : frame ? `inside ${frame.label}` : "";
}
