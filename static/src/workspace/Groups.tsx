import { Ellipsis, Pencil, Plus, Trash2, Users } from "lucide-react";
import { useId, useState } from "react";
import { useHasRole } from "../account/roles";
import { client } from "../api/client";
import { Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Menu, MenuItem } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { Empty, Unloaded } from "../ui/States";
import { count, sentence } from "../ui/text";
import { TextField } from "../ui/TextField";
import { NamesField, RoleField, useConfirmation, type Question } from "./fields";
import { useChange, useGroups, useMembers, type Group } from "./queries";
import { Row } from "./Row";

const NEW: Group = { name: "", role: "viewer", members: [], grants: [] };

const at = (group: string) => ({ params: { path: { group } } });

const deletion = (name: string): Question => ({
  title: `Delete ${name}?`,
  description: "Its members stay, without its role and grants. Requests that are for it alone have to be reassigned.",
  verb: "Delete",
  change: () => client.DELETE("/api/v1/groups/{group}", at(name)),
});

export function Groups() {
  const [groups, isAdmin] = [useGroups(), useHasRole()("admin")];
  const [editing, setEditing] = useState<Group>();
  const [confirmation, ask] = useConfirmation();
  if (!groups.data) return <Unloaded queries={[groups]} rows={3} />;
  const add = isAdmin && (
    <Button icon={Plus} onClick={() => setEditing(NEW)}>
      New group
    </Button>
  );
  return (
    <Section title="Groups" lead="Name one in a workflow's assignees, or among a deployment's callers." actions={add}>
      {groups.data.length === 0 ? (
        <Empty icon={Users} title="No groups yet">
          With a group such as finance, people can come and go without a workflow having to change.
        </Empty>
      ) : (
        <ul className="listing access-list" aria-label="Groups">
          {groups.data.map((group) => {
            const { name, members, grants, role } = group;
            const badge = grants.length > 0 && <Badge>{count(grants.length, "grant")}</Badge>;
            return (
              <Row key={name} name={name} icon={Users} badges={badge} note={members.join(", ") || "No members"}>
                <span className="access-role">{sentence(role)}</span>
                {isAdmin && (
                  <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={`Manage ${name}`} />}>
                    <MenuItem icon={Pencil} onSelect={() => setEditing(group)}>
                      Edit
                    </MenuItem>
                    <MenuItem icon={Trash2} danger onSelect={() => ask(deletion(name))}>
                      Delete
                    </MenuItem>
                  </Menu>
                )}
              </Row>
            );
          })}
        </ul>
      )}
      {editing && <GroupDialog group={editing} onClose={() => setEditing(undefined)} />}
      {confirmation}
    </Section>
  );
}

function GroupDialog({ group, onClose }: { group: Group; onClose: () => void }) {
  const id = useId();
  const [name, setName] = useState(group.name);
  const [role, setRole] = useState(group.role);
  const [members, setMembers] = useState(group.members);
  const [grants, setGrants] = useState(group.grants.join("\n"));
  const usernames = useMembers().data?.map(({ username }) => username) ?? [];
  const saving = useChange(() => {
    const body = { role, members, grants: grants.split(/\s+/).filter(Boolean) };
    if (group === NEW) return client.POST("/api/v1/groups", { body: { ...body, name } });
    return client.PATCH("/api/v1/groups/{group}", { ...at(name), body });
  }, onClose);
  const [title, verb] = group === NEW ? ["New group", "Create group"] : [`Edit ${name}`, "Save"];
  return (
    <FormDialog title={title} verb={verb} wide action={saving} onClose={onClose}>
      {group === NEW && (
        <TextField
          label="Name"
          required
          maxLength={50}
          pattern="[A-Za-z0-9_\-]+"
          placeholder="finance"
          hint="Letters, digits, dashes and underscores. Workflows use it, so it cannot be changed later."
          value={name}
          onChange={setName}
        />
      )}
      <NamesField label="Members" names={usernames} value={members} onChange={setMembers} />
      <RoleField label="They have at least this role" value={role} onChange={setRole} />
      <div className="field">
        <label className="field-label" htmlFor={id}>
          Grants (optional)
        </label>
        <textarea
          id={id}
          className="input"
          placeholder="tool:shop/*"
          spellCheck={false}
          value={grants}
          onChange={({ target }) => setGrants(target.value)}
        />
        <p className="field-hint">
          One on each line. They count when a workflow asks a grant of its creator or invoker.
        </p>
      </div>
    </FormDialog>
  );
}
