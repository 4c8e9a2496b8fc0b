import { useQuery } from "@tanstack/react-query";
import { labelsOf, type JsonMap } from "../document/model";
import { fetchDraft } from "../drafts/saving";
import { fetchDifference, fetchVersion, fetchVersions, RELEASES, type Difference, type Side } from "./queries";

export interface Comparison {
  before: JsonMap;
  after: JsonMap;
  difference: Difference;
  /** Of the nodes of both. */
  labels: Map<string, string>;
}

const NO_DIFFERENCE: Difference = { nodes: [], connections: [], fields: [], text: "" };

async function fetchDocument(name: string, side: Side): Promise<JsonMap> {
  return (await (side === "draft" ? fetchDraft(name) : fetchVersion(name, side))).document;
}

async function compare(name: string, from: Side | undefined, to: Side): Promise<Comparison> {
  const [after, earlier, difference] = await Promise.all([
    fetchDocument(name, to),
    from === undefined ? undefined : fetchDocument(name, from),
    from === undefined ? NO_DIFFERENCE : fetchDifference(name, from, to),
  ]);
  const before = earlier ?? after;
  return { before, after, difference, labels: new Map([...labelsOf(before), ...labelsOf(after)]) };
}

/** With nothing before it, a side is shown as it is. */
export const useComparison = (name: string, before: Side | undefined, after: Side) =>
  useQuery({
    queryKey: [RELEASES, "comparison", name, before, after],
    queryFn: () => compare(name, before, after),
    gcTime: 0,
  });

/** How the draft stands to the latest version. The revision is read first, so it is never newer than what is shown. */
export const useUnpublished = (name: string) =>
  useQuery({
    queryKey: [RELEASES, "unpublished", name],
    async queryFn() {
      const [{ revision }, { items }] = await Promise.all([fetchDraft(name), fetchVersions(name)]);
      const latest = items[0]?.number;
      return { revision, latest, ...(await compare(name, latest, "draft")) };
    },
    gcTime: 0,
  });
