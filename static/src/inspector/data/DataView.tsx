import { useMemo, useState } from "react";
import type { Shape } from "../../forms/known";
import { Segments } from "../../ui/Segments";
import "./data.css";
import { Json } from "./Json";
import { branchesOf } from "./outline";
import { Table } from "./Table";
import { Tree } from "./Tree";

export type Look = "tree" | "table" | "json";

export function LookSwitch({ of, look, onChange }: { of: string; look: Look; onChange: (look: Look) => void }) {
  const choices = { tree: "Tree", table: "Table", json: "JSON" };
  return <Segments label={`Show ${of} as`} choices={choices} value={look} onChange={onChange} />;
}

/** Any JSON value. What it costs to draw does not depend on its size. */
export function DataView({ label, look, value, shape }: { label: string; look: Look; value: unknown; shape?: Shape }) {
  const roots = useMemo(() => {
    const branches = branchesOf({ value, shape }, "");
    return branches.length > 0 ? branches : [{ name: "value", reference: "", known: { value, shape } }];
  }, [value, shape]);
  if (look === "tree") return <Tree label={label} roots={roots} />;
  return look === "table" ? <Table label={label} value={value} /> : <Json label={label} value={value} />;
}

export default function Explorer({ label, value }: { label: string; value: unknown }) {
  const [look, setLook] = useState<Look>("tree");
  return (
    <div className="explorer">
      <LookSwitch of={label} look={look} onChange={setLook} />
      <DataView {...{ label, look, value }} />
    </div>
  );
}
