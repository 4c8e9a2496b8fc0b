import { useState } from "react";
import type { Role } from "../account/roles";
import { body, client } from "../api/client";
import type { components } from "../api/schema";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { Dialog, FormDialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { SelectField } from "../ui/SelectField";
import { count } from "../ui/text";
import { TextField } from "../ui/TextField";
import { GroupsField, RoleField } from "./fields";
import { useChange } from "./queries";

type Made = components["schemas"]["NewInvitationOut"];

const LIFETIMES = [1, 7, 30].map((days) => [`${days}`, `In ${count(days, "day")}`] as const);

export function InviteDialog({ onClose }: { onClose: () => void }) {
  const [email, setEmail] = useState("");
  const [days, setDays] = useState("7");
  const [role, setRole] = useState<Role>("viewer");
  const [groups, setGroups] = useState<string[]>([]);
  const [made, setMade] = useState<Made>();
  const inviting = useChange(() =>
    body(client.POST("/api/v1/invitations", { body: { email, role, groups, days: Number(days) } })).then(setMade),
  );
  if (made) return <LinkDialog made={made} onClose={onClose} />;
  return (
    <FormDialog
      title="Invite someone"
      description="You get a link that lets one person join, with a new account or one that they have."
      verb="Create invitation"
      wide
      action={inviting}
      onClose={onClose}
    >
      <div className="access-pair">
        <TextField
          label="Email (optional)"
          type="email"
          placeholder="name@example.com"
          value={email}
          onChange={setEmail}
        />
        <SelectField label="Expires" choices={LIFETIMES} value={days} onChange={setDays} />
      </div>
      <RoleField label="Role" value={role} onChange={setRole} />
      <GroupsField value={groups} onChange={setGroups} />
    </FormDialog>
  );
}

function LinkDialog({
  made: { url, email, mailed, mailError, expiresAt },
  onClose,
}: {
  made: Made;
  onClose: () => void;
}) {
  const description = (
    <>
      Whoever opens it first can join. It expires <Ago at={expiresAt} />, and is shown only this once.
    </>
  );
  return (
    <Dialog title="Invitation link" description={description} wide onClose={onClose}>
      <div className="dialog-body stack">
        <Copyable label="Link" text={url} />
        {mailed && <Notice tone="success">It was mailed to {email}.</Notice>}
        {email && !mailed && (
          <Notice tone={mailError ? "warning" : "neutral"}>
            Send it to {email} yourself. {mailError ?? "This server is not set up to send mail."}
          </Notice>
        )}
      </div>
      <footer className="row">
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </footer>
    </Dialog>
  );
}
