import { ReactFlowProvider, ViewportPortal } from "@xyflow/react";
import { useMemo } from "react";
import { useCatalogue } from "../api/callables";
import { Canvas } from "../canvas/Canvas";
import { drawDiagram, type Diagram } from "../canvas/diagram";
import type { JsonMap } from "../document/model";
import { count } from "../ui/text";
import type { Result, Results } from "./queries";

interface Props {
  document: JsonMap;
  results: Results | undefined;
  /** Undefined for all cases, and null for one that has not run. */
  chosen: Result | null | undefined;
}

const NOTHING: string[] = [];
const ignore = () => undefined;

/** The draft, lit where the cases went. */
export function Coverage({ document, results, chosen }: Props) {
  const diagram = drawDiagram(document, useCatalogue(document));
  const marks = useMemo(
    () => pathOf(diagram, chosen === undefined ? (results?.results ?? []) : chosen ? [chosen] : []),
    [diagram, results, chosen],
  );
  const reached = `${marks.lit.length} of ${count(diagram.cards.size, "node")}`;
  const followed = `${marks.litLinks.size} of ${count(diagram.links.length, "connection")}`;
  return (
    <div className="workbench coverage">
      <ReactFlowProvider>
        <Canvas diagram={diagram} marks={marks} selection={NOTHING} onSelect={ignore}>
          {results && chosen !== null && (
            <>
              <p className="floating coverage-sum" role="status" aria-label="Coverage">
                <strong>{chosen ? "This case reaches" : "The cases reach"}</strong> {reached} and {followed}
              </p>
              <Tags diagram={diagram} tagOf={(id) => (chosen ? visitsTag(chosen, id) : casesTag(results, id))} />
            </>
          )}
        </Canvas>
      </ReactFlowProvider>
    </div>
  );
}

function pathOf({ cards, links }: Diagram, results: Result[]) {
  const paths = results.map(({ actual }) => new Map(Object.entries(actual?.routes ?? {})));
  const taken = links.filter(({ from, route }) => paths.some((routes) => routes.get(from)?.includes(route)));
  return {
    lit: [...cards.keys()].filter((id) => paths.some((routes) => routes.has(id))),
    litLinks: new Set(taken.map(({ id }) => id)),
  };
}

type Tag = { text: string; tone: string } | undefined;

const countIn = (counts: Record<string, number>, id: string) => (Object.hasOwn(counts, id) ? counts[id] : undefined);

function casesTag({ coverage }: Results, id: string): Tag {
  const cases = countIn(coverage, id);
  return cases ? { text: count(cases, "case"), tone: "accent" } : { text: "Not reached", tone: "warning" };
}

function visitsTag({ expected, actual }: Result, id: string): Tag {
  if (!actual) return undefined;
  const visits = countIn(actual.visits, id) ?? 0;
  const wanted = countIn((expected.visits ?? {}) as Record<string, number>, id) ?? visits;
  if (wanted !== visits) return { text: `${count(visits, "visit")}, expected ${wanted}`, tone: "danger" };
  return visits > 1 ? { text: count(visits, "visit"), tone: "neutral" } : undefined;
}

function Tags({ diagram, tagOf }: { diagram: Diagram; tagOf: (id: string) => Tag }) {
  return (
    <ViewportPortal>
      {[...diagram.cards.values()].map(({ id, x, y, width }) => {
        const tag = tagOf(id);
        const style = { left: x + width, top: y };
        return (
          tag && (
            <span key={id} className="card-tag coverage-tag" data-node={id} data-tone={tag.tone} style={style}>
              {tag.text}
            </span>
          )
        );
      })}
    </ViewportPortal>
  );
}
