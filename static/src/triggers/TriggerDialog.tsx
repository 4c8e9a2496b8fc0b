import { useState } from "react";
import { FormDialog } from "../ui/Dialog";
import { TextField } from "./controls";
import { KINDS, putTrigger, useChange, type Kind, type Settings, type Trigger } from "./model";
import { ScheduleFields } from "./ScheduleFields";
import { MailFields, PageFields, WebhookFields } from "./SettingFields";

interface Props {
  deployment: string;
  kind: Kind;
  /** The one to edit. Without it, a new one is made under a name that is not `taken`. */
  trigger?: Trigger;
  taken?: string[];
  onClose: () => void;
}

function fresh(type: Kind): Settings {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if (type === "schedule") return { type, cron: "0 9 * * MON-FRI", timeZone };
  return type === "mail" ? { type, allowedSenders: [] } : { type };
}

function freeName(kind: Kind, taken: string[]): string {
  let name: string = kind;
  for (let number = 2; taken.includes(name); number++) name = `${kind}-${number}`;
  return name;
}

export function TriggerDialog({ deployment, kind, trigger, taken = [], onClose }: Props) {
  const [name, setName] = useState(trigger?.name ?? freeName(kind, taken));
  const [settings, setSettings] = useState<Settings>(trigger?.settings ?? fresh(kind));
  const change = (part: object) => setSettings((before) => ({ ...before, ...part }));
  const save = useChange(async () => {
    if (taken.includes(name)) throw new Error(`There is a trigger named ${name} already. Choose another name.`);
    return putTrigger({ deployment, name }, settings);
  }, onClose);
  return (
    <FormDialog
      wide
      title={trigger ? `Edit ${name}` : `New ${kind} trigger`}
      description={`${KINDS[kind].pitch} It acts with your rights.`}
      verb={trigger ? "Save" : "Add"}
      action={save}
      onClose={onClose}
    >
      {!trigger && (
        <TextField
          label="Name"
          required
          pattern="[A-Za-z0-9][A-Za-z0-9_\-]*"
          title="Letters, digits, - and _"
          value={name}
          onChange={(text = "") => setName(text)}
        />
      )}
      {settings.type === "webhook" && <WebhookFields settings={settings} change={change} isNew={!trigger} />}
      {settings.type === "schedule" && <ScheduleFields settings={settings} change={change} />}
      {settings.type === "mail" && <MailFields settings={settings} change={change} />}
      {(settings.type === "form" || settings.type === "chat") && <PageFields settings={settings} change={change} />}
    </FormDialog>
  );
}
