import { useState } from "react";
import { Notice } from "../ui/Notice";
import { ChoiceField, More, SchemaField, TextField, ValueField, type FieldsProps } from "./controls";
import { SIGNATURES } from "./summary";

const REPLIES = {
  "": "At once, with the run's id",
  json: "With the run's output, as JSON",
  text: "With the run's output, as text",
  html: "With the run's output, as HTML",
};

export function WebhookFields({ settings, change, isNew }: FieldsProps<"webhook"> & { isNew: boolean }) {
  return (
    <>
      <div className="trigger-pair">
        <ChoiceField
          label="Signature"
          choices={{ "": "None: the URL is the secret", ...SIGNATURES }}
          value={settings.signature}
          onChange={(signature) => change({ signature, signingSecret: undefined })}
        />
        <ChoiceField label="Reply" choices={REPLIES} value={settings.reply} onChange={(reply) => change({ reply })} />
      </div>
      {settings.signature && (
        <TextField
          label="Signing secret"
          type="password"
          autoComplete="new-password"
          hint={
            isNew
              ? "The same as at the sender. If it wants the URL first, add the secret afterwards."
              : "Leave it empty to keep the stored one, unless you change the style."
          }
          value={settings.signingSecret}
          onChange={(signingSecret) => change({ signingSecret })}
        />
      )}
      <More isUsed={settings.input ?? settings.when ?? settings.deliveryId}>
        <ValueField
          label="Input"
          hint="By default the body. Computed from event.body, event.headers and event.query."
          example="{'order': event.body.data.id}"
          value={settings.input}
          onChange={(input) => change({ input })}
        />
        <ValueField
          label="Only when"
          hint="Other deliveries are acknowledged and ignored."
          example="event.body.type == 'invoice.paid'"
          value={settings.when}
          onChange={(when) => change({ when })}
        />
        <ValueField
          label="Delivery id"
          hint="A repeated id gives the first run. By default the sender's own, or the Idempotency-Key header."
          example="event.headers['x-request-id']"
          value={settings.deliveryId}
          onChange={(deliveryId) => change({ deliveryId })}
        />
        {settings.reply && (
          <SchemaField
            label="Seconds to wait for the output"
            type="integer"
            default={30}
            value={settings.waitSeconds}
            onChange={(waitSeconds) => change({ waitSeconds })}
          />
        )}
      </More>
    </>
  );
}

export function MailFields({ settings, change }: FieldsProps<"mail">) {
  const [senders, setSenders] = useState(settings.allowedSenders.join(", "));
  return (
    <>
      <TextField
        label="Allowed senders"
        required
        placeholder="ada@example.com, @example.org"
        hint="Addresses, domains, or * for anyone. This trusts the From header, which a sender can forge."
        value={senders}
        onChange={(text = "") => {
          setSenders(text);
          change({ allowedSenders: text.split(/[\s,;]+/).filter(Boolean) });
        }}
      />
      <SchemaField
        label="Replies only"
        hint="Start no runs. Replies to mail that a run has sent still reach that run."
        type="boolean"
        value={settings.repliesOnly}
        onChange={(repliesOnly) => change({ repliesOnly })}
      />
      {!settings.repliesOnly && (
        <TextField
          label="Mailbox"
          placeholder="One that is hard to guess"
          hint="What comes before the @."
          value={settings.mailbox}
          onChange={(mailbox) => change({ mailbox })}
        />
      )}
      <More isUsed={settings.input ?? settings.signal}>
        <ValueField
          label="Input"
          hint="By default the whole event: from, replyTo, to, cc, subject, text, html and attachments."
          example="{'message': event.text}"
          value={settings.input}
          onChange={(input) => change({ input })}
        />
        <div className="trigger-pair">
          <TextField
            label="Signal for replies"
            placeholder="mail, or else message"
            value={settings.signal}
            onChange={(signal) => change({ signal })}
          />
          <SchemaField
            label="Most mails in a row between workflows"
            type="integer"
            default={20}
            value={settings.maxHops}
            onChange={(maxHops) => change({ maxHops })}
          />
        </div>
      </More>
    </>
  );
}

export function PageFields({ settings, change }: FieldsProps<"form" | "chat">) {
  return (
    <>
      <TextField
        label="Title"
        placeholder="The workflow's title"
        value={settings.title}
        onChange={(title) => change({ title })}
      />
      <SchemaField
        label="Description"
        hint="Shown on the page. Markdown works."
        type="string"
        value={settings.description}
        onChange={(description) => change({ description })}
      />
      {settings.type === "form" && (
        <SchemaField
          label="Show the output"
          hint="The person waits for the run, and sees all of its output."
          type="boolean"
          value={settings.showOutput}
          onChange={(showOutput) => change({ showOutput })}
        />
      )}
      <SchemaField
        label="Public"
        hint="Anyone with the link may use it, without signing in."
        type="boolean"
        value={settings.public}
        onChange={(isPublic) => change({ public: isPublic })}
      />
      {settings.public && (
        <>
          <Notice tone="warning">Strangers will start runs that use this deployment's tools and models.</Notice>
          <SchemaField
            label="Most uses an hour"
            hint="For all visitors together. Each network address also gets at most 20 a minute."
            type="integer"
            default={300}
            value={settings.hourlyLimit}
            onChange={(hourlyLimit) => change({ hourlyLimit })}
          />
        </>
      )}
      {settings.type === "chat" && (
        <More isUsed={settings.input}>
          <ValueField
            label="Input"
            hint="By default {message}. Computed from event.text and event.attachments."
            example="{'question': event.text}"
            value={settings.input}
            onChange={(input) => change({ input })}
          />
        </More>
      )}
    </>
  );
}
