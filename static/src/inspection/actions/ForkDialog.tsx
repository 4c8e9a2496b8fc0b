import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { useCatalogue } from "../../api/callables";
import { body, client } from "../../api/client";
import type { Run } from "../../api/types";
import { useDeployment } from "../../deployments/queries";
import { routesOf } from "../../document/routes";
import { Yaml } from "../../forms/lazy";
import type { Step } from "../../runs/steps";
import { FormDialog } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { Segments } from "../../ui/Segments";
import { SelectField } from "../../ui/SelectField";
import { useFamily } from "../names";
import { ofRun } from "../queries";

interface Props {
  run: Run;
  /** Without it, the fork goes on from wherever the run failed or stopped. */
  step?: Step;
  onClose: () => void;
}

export function ForkDialog({ run, step, onClose }: Props) {
  const [family, [, navigate]] = [useFamily(), useLocation()];
  const document = family.documentOf(step?.scope);
  const catalogue = useCatalogue(document);
  const [wished, setHow] = useState<"again" | "edit">("again");
  const [on, setOn] = useState<"same" | "draft">("same");
  const deployment = useDeployment(run.deployment ?? undefined).data;
  // An edit can get round a deployment's conditions and approvals, so it is for those who manage it.
  const mayEditOutput = on === "draft" || !run.deployment || deployment?.canManage;
  const how = mayEditOutput ? wished : "again";
  const [output, setOutput] = useState(step?.output);
  const [route, setRoute] = useState("");
  const node = step && !step.isCall ? family.nodeOf(step) : undefined;
  const routes = node ? routesOf(document, node, catalogue).main : [];
  const outputIsRoute = node?.type === "condition" || node?.type === "switch";
  const fork = useMutation({
    mutationFn() {
      const edit = how === "edit" && { output: output ?? null, route: route || undefined };
      const wanted = { step: step?.id, draft: on === "draft", ...edit };
      return body(client.POST("/api/v1/runs/{run_id}/fork", { params: ofRun(run.id), body: wanted }));
    },
    onSuccess: ({ id }) => navigate(`/runs/${id}`),
  });
  return (
    <FormDialog
      title={step ? `Fork at ${family.nameOf(step)}` : "Retry this run"}
      description={`A new run goes on from ${step ? "this step" : "where this one stopped"}. Earlier results are kept, and are not paid for again.`}
      verb={step ? "Start fork" : "Start retry"}
      action={fork}
      onClose={onClose}
    >
      {routes.length > 0 && (
        <div className="field fork-choice">
          <span className="field-label">This step</span>
          <Segments<typeof how>
            label="This step"
            choices={{ again: "Runs again", ...(mayEditOutput && { edit: "Gives an edited output" }) }}
            value={how}
            onChange={setHow}
          />
          {deployment && !mayEditOutput && (
            <p className="field-hint">
              Only those who manage {deployment.name} can edit an output in it. On the current draft, you can too.
            </p>
          )}
        </div>
      )}
      {how === "edit" && <Yaml label="Edited output" schema={{}} value={output} onChange={setOutput} />}
      {how === "edit" && routes.length > 1 && !outputIsRoute && (
        <SelectField
          label="Route"
          choices={[
            ["", `As before (${routes.find((each) => each === step?.route) ?? routes[0]})`],
            ...routes.map((each) => [each, each] as const),
          ]}
          value={route}
          onChange={setRoute}
        />
      )}
      <div className="field fork-choice">
        <span className="field-label">Workflow</span>
        <Segments
          label="Workflow"
          choices={{ same: run.test ? "As this run had it" : `Version ${run.version}`, draft: "The current draft" }}
          value={on}
          onChange={setOn}
        />
        {on === "draft" && <p className="field-hint">As a test run. A step that the draft has changed runs again.</p>}
      </div>
      <Notice>
        Calls from here on are real. Each write asks for consent first, and says what this run already did.
      </Notice>
    </FormDialog>
  );
}
