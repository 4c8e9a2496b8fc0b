import { Equal } from "lucide-react";
import { withKey } from "../../document/model";
import { Empty } from "../../ui/States";
import type { Comparison } from "../comparison";
import "./diff.css";
import { yamlOf } from "./marking";

const KINDS: Partial<Record<string, string>> = { "+": "added", "-": "removed", "@": "place" };
const HEADER_LINES = 2;

/** The unified diff, or the YAML of a side that is shown alone. */
export function DiffText({ comparison: { difference, after }, isAlone }: { comparison: Comparison; isAlone: boolean }) {
  if (!isAlone && !difference.text) {
    return (
      <Empty icon={Equal} title="No differences">
        Positions, notes and pins are not compared.
      </Empty>
    );
  }
  const lines = isAlone ? [yamlOf(withKey(after, "layout", undefined))] : difference.text.trimEnd().split("\n");
  return (
    <pre className="diff-text" role="region" aria-label={isAlone ? "YAML" : "Differences as text"} tabIndex={0}>
      {lines.map((line, index) => (
        <span key={index} className="prose" data-change={index < HEADER_LINES ? undefined : KINDS[line.charAt(0)]}>
          {line}
          {"\n"}
        </span>
      ))}
    </pre>
  );
}
