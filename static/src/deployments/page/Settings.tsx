import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { Exposing } from "../../agents/Exposing";
import { client } from "../../api/client";
import { Section } from "../../shell/Section";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Failure } from "../../ui/Notice";
import { TextField } from "../../ui/TextField";
import { named } from "../../versions/queries";
import { useSettingsChange, type Deployment } from "../queries";
import { CallbackSecret } from "./CallbackSecret";

const FIELDS = {
  concurrency: {
    label: "Concurrency limit",
    hint: "The most runs that work at once. The rest queue.",
    placeholder: "No limit",
    type: "number",
    min: 1,
    max: 100_000,
  },
  callers: {
    label: "Callers",
    hint: "The users, groups and roles that may start runs, with commas between them. Admins always may.",
    placeholder: "Editors and above",
  },
  managers: {
    label: "Managers",
    hint: "Which deployers may deploy, pause, roll back and change these settings. Admins always may.",
    placeholder: "Every deployer",
  },
};

type Key = keyof typeof FIELDS;

const namesIn = (text: string) => [...new Set(text.split(",").map((name) => name.trim()))].filter(Boolean);

export function Settings({ deployment }: { deployment: Deployment }) {
  return (
    <div className="stack deployment-settings">
      <Limits deployment={deployment} />
      <Exposing deployment={deployment} />
      {deployment.canManage && <CallbackSecret name={deployment.name} />}
      {deployment.canManage && <Removal name={deployment.name} />}
    </div>
  );
}

function Limits({ deployment }: { deployment: Deployment }) {
  const change = useSettingsChange(deployment.name);
  // Only what was edited is sent, so that a colleague's change to another field stands.
  const [edits, setEdits] = useState<Partial<Record<Key, string>>>({});
  const { concurrency, callers, managers } = edits;

  function save() {
    const settings = {
      concurrency: concurrency === undefined ? undefined : concurrency ? Number(concurrency) : null,
      callers: callers === undefined ? undefined : namesIn(callers),
      managers: managers === undefined ? undefined : namesIn(managers),
    };
    change.mutate(settings, {
      onSuccess() {
        setEdits({});
        toast.success("Settings saved");
      },
    });
  }

  return (
    <Section title="Limits and access">
      <form
        className="page-section-body"
        onSubmit={(event) => {
          event.preventDefault();
          save();
        }}
      >
        <fieldset className="stack" disabled={!deployment.canManage}>
          {(Object.keys(FIELDS) as Key[]).map((key) => (
            <TextField
              key={key}
              {...FIELDS[key]}
              value={edits[key] ?? [deployment[key]].flat().join(", ")}
              onChange={(text) => setEdits({ ...edits, [key]: text })}
            />
          ))}
          {change.error && <Failure error={change.error} />}
          {deployment.canManage && (
            <div className="row">
              <Button type="submit" look="primary" busy={change.isPending} disabled={Object.keys(edits).length === 0}>
                Save
              </Button>
            </div>
          )}
        </fieldset>
      </form>
    </Section>
  );
}

function Removal({ name }: { name: string }) {
  const [asking, setAsking] = useState(false);
  const [, navigate] = useLocation();
  const removal = useMutation({
    mutationFn: () => client.DELETE("/api/v1/deployments/{name}", named(name)),
    onSuccess() {
      toast.success(`Deleted ${name}`);
      navigate("/deployments");
    },
  });
  const ask = <Button onClick={() => setAsking(true)}>Delete…</Button>;
  return (
    <Section title="Delete this deployment" lead="To stop new runs for a while, pause it instead." actions={ask}>
      {asking && (
        <FormDialog
          title={`Delete ${name}?`}
          description="Its triggers, settings and rollout history go with it, and calls to it will fail. The workflow, its versions and its runs stay."
          verb="Delete"
          look="danger"
          action={removal}
          onClose={() => setAsking(false)}
        />
      )}
    </Section>
  );
}
