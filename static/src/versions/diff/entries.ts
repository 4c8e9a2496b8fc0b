// A difference as a list for people.

import type { Change } from "../../canvas/elements";
import { isPlaybook } from "../../document/model";
import type { Comparison } from "../comparison";
import type { Difference } from "../queries";

export type FieldChange = Difference["fields"][number];
export type ConnectionChange = Difference["connections"][number];

export interface Entry {
  key: string;
  change: Change;
  title: string;
  detail: string;
  node?: string;
  connection?: ConnectionChange;
  fields: FieldChange[];
}

export const pathText = (path: FieldChange["path"]) =>
  path.map((step, index) => (typeof step === "number" ? `[${step}]` : index ? `.${step}` : step)).join("");

const fieldNames = (fields: FieldChange[]) => [...new Set(fields.map(({ path }) => path[0]))].join(", ");

export function entriesOf({ difference: { nodes, connections, fields }, labels, after }: Comparison): Entry[] {
  const label = (id: string) => labels.get(id) ?? (id === "$end" ? "End" : id);
  const [title, member] = isPlaybook(after) ? ["Playbook", "step"] : ["Workflow", "node"];
  const own: Entry = { key: "$workflow", change: "changed", title, detail: fieldNames(fields), fields };
  return [
    ...(fields.length > 0 ? [own] : []),
    ...nodes.map(({ id, change, fields }) => ({
      key: id,
      change,
      title: label(id),
      detail: fieldNames(fields) || member,
      node: id,
      fields,
    })),
    ...connections.map((connection) => {
      const { from, route, to, change } = connection;
      return {
        key: [from, route, to].join(":"),
        change,
        title: `${label(from)} → ${label(to)}`,
        detail: route && route !== "next" ? `on ${route}` : "connection",
        connection,
        fields: [],
      };
    }),
  ];
}
