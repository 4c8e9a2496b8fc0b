import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { client } from "../../api/client";
import { asText, type DocumentNode } from "../../document/model";
import { Form } from "../../forms/Form";
import { readSchema, startingValue } from "../../forms/schema";
import { FormDialog } from "../../ui/Dialog";
import { SelectField } from "../../ui/SelectField";
import { useJournal } from "../lens";
import { useFamily } from "../names";
import { ofRun } from "../queries";

interface Props {
  run: string;
  listeners: DocumentNode[];
  onClose: () => void;
}

export function SignalDialog({ run, listeners, onClose }: Props) {
  const [whole, family] = [useJournal(), useFamily()];
  const waiting = [...whole.everyStep.values()].filter(({ status }) => status === "waiting").map(family.nodeOf);
  const awaited = listeners.filter((node) => waiting.includes(node));
  const [name, setName] = useState(asText((awaited[0] ?? listeners[0])?.signal));
  const schema = readSchema([...awaited, ...listeners].find(({ signal }) => signal === name)?.schema ?? {});
  const [payloads, setPayloads] = useState(new Map<string, unknown>());
  const payload = payloads.has(name) ? payloads.get(name) : startingValue(schema);
  const send = useMutation({
    mutationFn: () =>
      client.POST("/api/v1/runs/{run_id}/signals", { params: ofRun(run), body: { name, payload: payload ?? null } }),
    onSuccess() {
      toast.success(`Sent the signal ${name}`);
      onClose();
    },
  });
  const names = [...new Set(listeners.map(({ signal }) => asText(signal)))];
  const isAwaited = (each: string) => awaited.some(({ signal }) => signal === each);
  return (
    <FormDialog
      title="Send a signal"
      description="One that comes early is kept until a step waits for it."
      verb="Send signal"
      action={send}
      onClose={onClose}
    >
      <SelectField
        label="Signal"
        choices={names.map((each) => [each, isAwaited(each) ? `${each} (awaited)` : each])}
        value={name}
        onChange={setName}
      />
      <Form
        key={name}
        label="Payload"
        schema={schema}
        value={payload}
        onChange={(value) => setPayloads(new Map(payloads).set(name, value))}
      />
    </FormDialog>
  );
}
