// Taking one side of a conflict.

import { asMap, nodesOf, nodesWithin, type DocumentNode, type JsonMap } from "../document/model";
import { assemble, hasRoomAt, interleaved, isEqual, isNodePath, partsOf, valueAt, type Path } from "./parts";

/** `document`, with what `source` has at each path. A node comes and goes with its connections, place and pin. */
export const adopt = (document: JsonMap, source: JsonMap, paths: Path[]) =>
  paths.reduce((adopted, path) => adoptOne(adopted, source, path), document);

/** Those of the paths at which two documents still differ. */
export const differing = (paths: Path[], a: JsonMap, b: JsonMap) =>
  [...new Map(paths.map((path) => [JSON.stringify(path), path])).values()].filter(
    (path) => hasRoomAt(a, path) && hasRoomAt(b, path) && !isEqual(valueAt(a, path), valueAt(b, path)),
  );

function adoptOne(document: JsonMap, source: JsonMap, path: Path): JsonMap {
  const [old, next] = [valueAt(document, path), valueAt(source, path)];
  const adopted = copied(document, source, path) as JsonMap;
  if (!isNodePath(path) || (old !== undefined && next !== undefined)) return adopted;
  const id = path.at(-1) as string;
  const ids = [id, ...nodesWithin(asMap(old ?? next) as DocumentNode).map((node) => node.id)];
  const marks = ids.flatMap((id) => [
    ["layout", id],
    ["pins", id],
  ]);
  return adopt(adopted, source, [...marks, ...linksOf(id, path.slice(0, -2), adopted, source)]);
}

/** Where either document's graph leads to a node or from it, but for connections whose other end has gone. */
function linksOf(id: string, graph: Path, document: JsonMap, source: JsonMap): Path[] {
  const [ours, theirs] = [asMap(valueAt(document, graph)), asMap(valueAt(source, graph))];
  const present = new Set<unknown>(nodesOf(ours).map((node) => node.id));
  const path = [...graph, "connections"];
  const connections = [...(partsOf((present.has(id) ? theirs : ours).connections, path) ?? [])];
  const touching = connections.filter(([, connection]) => {
    const ends = [asMap(connection).from, asMap(connection).to];
    return ends.includes(id) && (!present.has(id) || ends.every((end) => present.has(end)));
  });
  const start = [ours.start, theirs.start].includes(id) ? [[...graph, "start"]] : [];
  return [...touching.map(([key]) => [...path, key]), ...start];
}

function copied(into: unknown, from: unknown, path: Path, depth = 0): unknown {
  const [here, key] = [path.slice(0, depth), path[depth]];
  if (key === undefined) return from;
  const ours = partsOf(into, here);
  if (!ours) return into;
  const theirs = partsOf(from, here) ?? new Map<string, unknown>();
  const part = copied(ours.get(key), theirs.get(key), path, depth + 1);
  const parts = interleaved(ours, theirs).map((each) => [each, each === key ? part : ours.get(each)] as const);
  return assemble(new Map(parts), here, into);
}
