import { ReactFlowProvider } from "@xyflow/react";
import { GitCompareArrows } from "lucide-react";
import { useState } from "react";
import { Panel } from "../inspector/Panel";
import { count } from "../ui/text";
import type { Comparison } from "../versions/comparison";
import { ChangeLine } from "../versions/diff/ChangeSummary";
import { entriesOf } from "../versions/diff/entries";
import { FieldChanges, Settings } from "../versions/diff/FieldChanges";
import { findStep } from "./edits";
import { PlaybookCanvas } from "./PlaybookCanvas";

/** The later side with its new and changed steps marked. The list beside it also has what was removed. */
export default function PlaybookDiff({ comparison, pair }: { comparison: Comparison; pair: string | undefined }) {
  const [selected, select] = useState<string>();
  const [isListed, setListed] = useState(!!pair);
  const entries = entriesOf(comparison);
  const changes = new Map(entries.map(({ key, change }) => [key, change]));
  const unchanged = changes.has(selected ?? "") ? undefined : findStep(comparison.after, selected);

  function close() {
    select(undefined);
    setListed(false);
  }

  return (
    <div className="workbench diff">
      <ReactFlowProvider>
        <PlaybookCanvas document={comparison.after} changes={changes} selected={selected} onSelect={select} />
      </ReactFlowProvider>
      {(isListed || selected) && (
        <Panel
          name="Changes"
          icon={<GitCompareArrows />}
          title={unchanged ? (comparison.labels.get(unchanged.id) ?? "") : count(entries.length, "change")}
          subtitle={unchanged && pair ? "Unchanged" : pair}
          onClose={close}
        >
          {unchanged && <Settings of={unchanged} />}
          {(unchanged ? [] : entries).map((entry) => {
            const { key, change, node, fields } = entry;
            const whole = change !== "changed" && findStep(comparison[change === "added" ? "after" : "before"], node);
            return (
              <section key={key} className="stack tight">
                <h3 className="row">
                  <ChangeLine entry={entry} />
                </h3>
                {fields.length > 0 && <FieldChanges changes={fields} />}
                {whole && <Settings of={whole} change={change} />}
              </section>
            );
          })}
        </Panel>
      )}
    </div>
  );
}
