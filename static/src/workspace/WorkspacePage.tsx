import { Lock, Pencil, UserPlus } from "lucide-react";
import { useState, type ComponentType } from "react";
import { Link, useParams } from "wouter";
import { useMe } from "../api/catalogue";
import { client } from "../api/client";
import { Page } from "../shell/Page";
import { Button, IconButton } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Empty, NotFound, Unloaded } from "../ui/States";
import { TextField } from "../ui/TextField";
import { AuditLog } from "./AuditLog";
import { Groups } from "./Groups";
import { InviteDialog } from "./InviteDialog";
import { Members } from "./Members";
import { useChange, useWorkspace, useWorkspaces } from "./queries";
import { Tokens } from "./Tokens";
import { Users } from "./Users";
import "./workspace.css";

const TABS: { part: string; name: string; Content: ComponentType; only?: "admins" | "operators" }[] = [
  { part: "", name: "Members", Content: Members },
  { part: "groups", name: "Groups", Content: Groups },
  { part: "tokens", name: "Tokens", Content: Tokens, only: "admins" },
  { part: "audit", name: "Audit log", Content: AuditLog, only: "admins" },
  { part: "users", name: "All users", Content: Users, only: "operators" },
];

export default function WorkspacePage() {
  const { part = "" } = useParams();
  const [me, workspaces, workspace] = [useMe(), useWorkspaces(), useWorkspace()];
  const [dialog, setDialog] = useState<"invite" | "rename">();
  const tab = TABS.find((each) => each.part === part);
  if (!tab) return <NotFound>There is no page at this address.</NotFound>;
  if (!me.data || !workspace) return <Unloaded queries={[me, workspaces]} />;
  const is = { admins: me.data.role === "admin", operators: me.data.isOperator };
  const open = TABS.filter(({ only }) => !only || is[only]);
  const close = () => setDialog(undefined);
  const invite = (
    <Button look="primary" icon={UserPlus} onClick={() => setDialog("invite")}>
      Invite someone
    </Button>
  );
  return (
    <Page
      title={workspace.title}
      beside={is.admins && <IconButton label="Rename workspace" icon={Pencil} onClick={() => setDialog("rename")} />}
      lead="Who is in this workspace, and what they may do."
      actions={is.admins && invite}
    >
      <nav className="page-tabs access-tabs" aria-label="Workspace">
        {open.map((each) => (
          <Link
            key={each.part}
            href={each.part ? `/workspace/${each.part}` : "/workspace"}
            aria-current={each === tab ? "page" : undefined}
          >
            {each.name}
          </Link>
        ))}
      </nav>
      {open.includes(tab) ? (
        <tab.Content />
      ) : (
        <Empty icon={Lock} title={`Only for ${tab.only}`}>
          Ask one of them if you need something from this page.
        </Empty>
      )}
      {dialog === "invite" && <InviteDialog onClose={close} />}
      {dialog === "rename" && <RenameDialog {...workspace} onClose={close} />}
    </Page>
  );
}

function RenameDialog({ name, title: was, onClose }: { name: string; title: string; onClose: () => void }) {
  const [title, setTitle] = useState(was);
  const renaming = useChange(() => client.PATCH("/api/v1/workspace", { body: { title } }), onClose);
  const hint = (
    <>
      Commands on the server go on calling it <code>{name}</code>.
    </>
  );
  return (
    <FormDialog title="Rename workspace" verb="Rename" action={renaming} onClose={onClose}>
      <TextField label="Title" required maxLength={60} hint={hint} value={title} onChange={setTitle} />
    </FormDialog>
  );
}
