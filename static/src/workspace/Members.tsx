import { Ellipsis, Link2, LogOut, Mail, UserCog, UserMinus, Users } from "lucide-react";
import { useState } from "react";
import { useMe } from "../api/catalogue";
import { client } from "../api/client";
import { switchWorkspace } from "../api/workspace";
import { Section } from "../shell/Section";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Menu, MenuItem } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { Unloaded } from "../ui/States";
import { count, sentence } from "../ui/text";
import { GroupsField, RoleField, useConfirmation, type Question } from "./fields";
import { useChange, useInvitations, useMembers, type Invitation, type Member } from "./queries";
import { Row } from "./Row";

const at = (username: string) => ({ params: { path: { username } } });

const removal = (username: string): Question => ({
  title: `Remove ${username}?`,
  description:
    "Their tokens are deleted, and their open pages close. Triggers that they set stop until someone else saves them.",
  verb: "Remove",
  change: () => client.DELETE("/api/v1/members/{username}", at(username)),
});

const leaving = (username: string): Question => ({
  title: "Leave this workspace?",
  description: "Your tokens are deleted, and triggers that you set stop. To come back you need an invitation.",
  verb: "Leave",
  change: () => client.DELETE("/api/v1/members/{username}", at(username)).then(() => switchWorkspace()),
});

export function Members() {
  const [members, me] = [useMembers(), useMe().data];
  const [changing, setChanging] = useState<Member>();
  const [confirmation, ask] = useConfirmation();
  if (!members.data || !me) return <Unloaded queries={[members]} rows={3} />;
  const isAdmin = me.role === "admin";
  return (
    <>
      <Section title={count(members.data.length, "member")}>
        <ul className="listing access-list" aria-label="Members">
          {members.data.map((member) => {
            const { username, isOperator } = member;
            const [isMe, mayChange] = [username === me.username, isAdmin && (me.isOperator || !isOperator)];
            const badges = (
              <>
                {isMe && <Badge tone="accent">You</Badge>}
                <UserBadges {...member} />
              </>
            );
            return (
              <Row key={username} name={username} badges={badges} note={member.email}>
                <Access {...member} />
                <span className="access-end">
                  {(isMe || mayChange) && (
                    <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={`Manage ${username}`} />}>
                      {mayChange && (
                        <MenuItem icon={UserCog} onSelect={() => setChanging(member)}>
                          Change role and groups
                        </MenuItem>
                      )}
                      <MenuItem
                        icon={isMe ? LogOut : UserMinus}
                        danger
                        onSelect={() => ask((isMe ? leaving : removal)(username))}
                      >
                        {isMe ? "Leave workspace" : "Remove from workspace"}
                      </MenuItem>
                    </Menu>
                  )}
                </span>
              </Row>
            );
          })}
        </ul>
      </Section>
      {isAdmin && <Invitations ask={ask} />}
      {changing && <MemberDialog member={changing} onClose={() => setChanging(undefined)} />}
      {confirmation}
    </>
  );
}

export const UserBadges = ({ isOperator, isActive }: Pick<Member, "isOperator" | "isActive">) => (
  <>
    {isOperator && <Badge>Operator</Badge>}
    {!isActive && <Badge tone="danger">Deactivated</Badge>}
  </>
);

const Access = ({ role, groups }: Pick<Member, "role" | "groups">) => (
  <>
    <span className="row access-groups spare">
      {groups.map((group) => (
        <Badge key={group} icon={Users}>
          {group}
        </Badge>
      ))}
    </span>
    <span className="access-role">{sentence(role)}</span>
  </>
);

function MemberDialog({ member, onClose }: { member: Member; onClose: () => void }) {
  const [role, setRole] = useState(member.role);
  const [groups, setGroups] = useState(member.groups);
  const saving = useChange(
    () => client.PATCH("/api/v1/members/{username}", { ...at(member.username), body: { role, groups } }),
    onClose,
  );
  return (
    <FormDialog
      title={`Access of ${member.username}`}
      description="It applies at once, also to their tokens. A group can give a higher role than this."
      verb="Save"
      action={saving}
      onClose={onClose}
    >
      <RoleField label="Role" value={role} onChange={setRole} />
      <GroupsField value={groups} onChange={setGroups} />
    </FormDialog>
  );
}

function Invitations({ ask }: { ask: (question: Question) => void }) {
  const { data: invitations, dataUpdatedAt: now } = useInvitations();
  if (!invitations?.length) return null;
  const nameOf = ({ email, id }: Invitation) => email || `Link ${id}`;
  const revocation = (invitation: Invitation): Question => ({
    title: "Revoke this invitation?",
    description: "Its link stops working.",
    verb: "Revoke",
    change: () =>
      client.DELETE("/api/v1/invitations/{invitation_id}", { params: { path: { invitation_id: invitation.id } } }),
  });
  return (
    <Section title="Invited" lead="They have not joined yet.">
      <ul className="listing access-list" aria-label="Invitations">
        {invitations.map((invitation) => {
          const hasExpired = Date.parse(invitation.expiresAt) <= now;
          const note = (
            <>
              By {invitation.invitedBy} · {hasExpired ? "Expired" : "Expires"} <Ago at={invitation.expiresAt} />
            </>
          );
          const [name, icon] = [nameOf(invitation), invitation.email ? Mail : Link2];
          const badge = hasExpired && <Badge tone="danger">Expired</Badge>;
          return (
            <Row key={invitation.id} name={name} icon={icon} badges={badge} note={note}>
              <Access {...invitation} />
              <span className="access-end">
                <Button aria-label={`Revoke ${name}`} onClick={() => ask(revocation(invitation))}>
                  Revoke
                </Button>
              </span>
            </Row>
          );
        })}
      </ul>
    </Section>
  );
}
