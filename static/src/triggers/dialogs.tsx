import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { body, client } from "../api/client";
import { Form } from "../forms/Form";
import { readSchema, startingValue } from "../forms/schema";
import { FormDialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { ONE, paramsOf, useChange, type Delivery, type Trigger } from "./model";

interface Props {
  trigger: Trigger;
  onClose: () => void;
}

export function TestDialog({ trigger, onClose }: Props) {
  const described = useQuery({
    queryKey: ["trigger-sample", trigger.deployment, trigger.name],
    queryFn: () => body(client.GET(`${ONE}/test`, paramsOf(trigger))),
    gcTime: 0,
  }).data?.sampleSchema;
  const schema = described && readSchema(described);
  const [edited, setEdited] = useState<{ value: unknown }>();
  const sample = edited ? edited.value : schema && startingValue(schema);
  const test = useChange(() => body(client.POST(`${ONE}/test`, { ...paramsOf(trigger), body: { sample } })));
  return (
    <FormDialog
      title={`Test ${trigger.name}`}
      description="This starts a real run of the deployment, with its real tools."
      verb={test.data ? "Send again" : "Send a test"}
      action={test}
      onClose={onClose}
    >
      {schema && <Form label="Body" schema={schema} value={sample} onChange={(value) => setEdited({ value })} />}
      {test.data && <TestResult delivery={test.data} />}
    </FormDialog>
  );
}

function TestResult({ delivery: { run, reason, status } }: { delivery: Delivery }) {
  if (!run) return <Notice tone={status === "refused" ? "danger" : "neutral"}>{reason}</Notice>;
  return (
    <Notice tone="success">
      {status === "duplicate" ? "This delivery id has a run already." : "The run has started."}{" "}
      <Link className="link" href={`/runs/${run}`}>
        Open the run
      </Link>
    </Notice>
  );
}

export function RotateDialog({ trigger, onClose }: Props) {
  const rotate = useChange(() => client.POST(`${ONE}/rotate`, paramsOf(trigger)), onClose);
  const description =
    trigger.settings.type === "mail"
      ? "The addresses of its runs stop working at once, and so does its own unless you chose it."
      : "The present address stops working at once. Give the new one to everyone who should have it.";
  const title = `Change the address of ${trigger.name}?`;
  return <FormDialog {...{ title, description, onClose }} verb="Change it" look="danger" action={rotate} />;
}

export function DeleteDialog({ trigger, onClose }: Props) {
  const remove = useChange(() => client.DELETE(ONE, paramsOf(trigger)), onClose);
  return (
    <FormDialog
      title={`Delete ${trigger.name}?`}
      description="Its address and its list of deliveries go with it. Runs that it started go on."
      verb="Delete"
      look="danger"
      action={remove}
      onClose={onClose}
    />
  );
}
