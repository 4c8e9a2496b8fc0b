import { useMutation } from "@tanstack/react-query";
import { Check, X } from "lucide-react";
import { useState } from "react";
import { client } from "../api/client";
import { labelOf, type DocumentNode } from "../document/model";
import { ofRun } from "../inspection/queries";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";
import { Area } from "./fields";
import { kindOf, StepGlyph } from "./kinds";
import { Wording } from "./Wording";

interface Props {
  walk: string;
  turn: number;
  step: DocumentNode;
  mayReport: boolean;
}

/** The step that a walk is at. */
export function Turn({ walk, turn, step, mayReport }: Props) {
  const [result, setResult] = useState("");
  const report = useMutation({
    mutationFn: (branch?: boolean) =>
      client.POST("/api/v1/walks/{run_id}/reports", {
        params: ofRun(walk),
        body: { turn, branch, result: result || null },
      }),
  });
  const button = (text: string, branch?: boolean) => (
    <Button icon={branch === false ? X : Check} disabled={report.isPending} onClick={() => report.mutate(branch)}>
      {text}
    </Button>
  );
  return (
    <section className="turn stack tight" data-tone={kindOf(step.type).tone} aria-label="Current step">
      <header className="row">
        <StepGlyph type={step.type} small />
        <h3 className="truncate grow">{labelOf(step)}</h3>
        <span className="caption">Turn {turn.toLocaleString()}</span>
      </header>
      <Wording step={step} />
      {mayReport && (
        <>
          <Area label="Result" placeholder="What came of it" value={result} onChange={setResult} />
          {report.error && <Failure error={report.error} />}
          <div className="row">
            {step.type === "conditional" ? button("True", true) : button("Done")}
            {step.type === "conditional" && button("False", false)}
          </div>
        </>
      )}
    </section>
  );
}
