import { Document, isSeq, visit } from "yaml";
import { allNodes, asList, isMap, nodesOf, type JsonMap } from "./model";
import { notesOf } from "./notes";
import { readYaml } from "./yamlText";

// As the server's own limits on a document.
const MOST_TEXT = 5_000_000;
const MOST_NODES = 10_000;

export function writeFragment(fragment: JsonMap): string {
  const yaml = new Document(fragment, { aliasDuplicateObjects: false });
  visit(yaml.get("layout") as Document | null, (_, part) => {
    if (isSeq(part)) part.flow = true;
  });
  return yaml.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** Takes a whole workflow, a list of nodes or one node, as YAML or JSON. */
export function readFragment(text: string): JsonMap {
  if (text.length > MOST_TEXT) throw new Error("It is larger than 5 MB.");
  const data: unknown = JSON.parse(JSON.stringify(readYaml(text, { merge: true }), finiteOnly));
  const fragment = isMap(data) && !("type" in data) ? data : { nodes: Array.isArray(data) ? data : [data] };
  const [listed, nodes] = [asList(fragment.nodes).length, nodesOf(fragment).length];
  if (nodes + notesOf(fragment).length === 0) throw new Error("It has no nodes. Copy nodes or a workflow's YAML.");
  if (nodes < listed) throw new Error("Every node needs an id and a type.");
  const ids = allNodes(fragment).map(({ id }) => id);
  if (ids.length > MOST_NODES) throw new Error(`It has more than ${MOST_NODES.toLocaleString()} nodes.`);
  const twice = ids.find((id, index) => ids.indexOf(id) < index);
  if (twice !== undefined) throw new Error(`Two nodes have the id "${twice}". Give each its own.`);
  return fragment;
}

function finiteOnly(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`"${key}" is not a finite number.`);
  return value;
}
