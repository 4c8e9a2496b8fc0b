import { useMutation } from "@tanstack/react-query";
import { CirclePause, CirclePlay, Play, Rocket, Undo2 } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { body, client } from "../../api/client";
import { Form } from "../../forms/Form";
import { readSchema, startingValue, type Schema } from "../../forms/schema";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Badge } from "../../ui/Notice";
import { named } from "../../versions/queries";
import DeployDialog from "../deploy/DeployDialog";
import { useRollback, useSettingsChange, type Deployment } from "../queries";

const ANY_INPUT: Schema = { description: "Optional. This version has no input schema, so it takes any value." };

export function Actions({ deployment }: { deployment: Deployment }) {
  const { name, workflow, version, paused, blocked, rollbackTo, canManage, canRun } = deployment;
  const [dialog, setDialog] = useState<"run" | "deploy">();
  const [settings, rollback] = [useSettingsChange(name), useRollback(name)];
  const close = () => setDialog(undefined);
  const togglePause = () => settings.mutate({ paused: !paused }, { onError: (error) => toast.error(error.message) });
  return (
    <>
      {!canManage && !canRun && <Badge>Read-only</Badge>}
      {canManage && (
        <>
          {rollbackTo !== null && (
            // The second half of a double click would go back a further step.
            <Button
              icon={Undo2}
              busy={rollback.isPending}
              onClick={({ detail }) => detail < 2 && rollback.mutate(deployment.rollbackRollout ?? undefined)}
            >
              {rollbackTo === version ? "Roll back" : `Roll back to v${rollbackTo}`}
            </Button>
          )}
          <Button icon={paused ? CirclePlay : CirclePause} busy={settings.isPending} onClick={togglePause}>
            {paused ? "Resume" : "Pause"}
          </Button>
          <Button icon={Rocket} onClick={() => setDialog("deploy")}>
            Deploy…
          </Button>
        </>
      )}
      {canRun && (
        <Button look="primary" icon={Play} disabled={paused || blocked} onClick={() => setDialog("run")}>
          Run
        </Button>
      )}
      {dialog === "deploy" && <DeployDialog workflow={workflow} deployment={name} onClose={close} />}
      {dialog === "run" && <RunDialog deployment={deployment} onClose={close} />}
    </>
  );
}

function RunDialog({ deployment, onClose }: { deployment: Deployment; onClose: () => void }) {
  const { name, version, inputSchema } = deployment;
  const [schema] = useState(() => (inputSchema ? readSchema(inputSchema) : ANY_INPUT));
  const [input, setInput] = useState(() => startingValue(schema));
  const [, navigate] = useLocation();
  const start = useMutation({
    mutationFn: () =>
      body(client.POST("/api/v1/deployments/{name}/runs", { ...named(name), body: { input: input ?? {} } })),
    onSuccess: ({ id }) => navigate(`/runs/${id}`),
  });
  return (
    <FormDialog
      title={`Run ${name}`}
      description={`A real run of version ${version}, in your name.`}
      verb="Start run"
      action={start}
      onClose={onClose}
    >
      <Form label="Input" schema={schema} value={input} onChange={setInput} />
    </FormDialog>
  );
}
