import { Ellipsis, ShieldMinus, ShieldPlus, UserCheck, UserX } from "lucide-react";
import { body, client } from "../api/client";
import { usePages } from "../api/pages";
import type { components } from "../api/schema";
import { Section } from "../shell/Section";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { MorePages, Unloaded } from "../ui/States";
import { useConfirmation } from "./fields";
import { UserBadges } from "./Members";
import { from } from "./queries";
import { Row } from "./Row";

type User = components["schemas"]["UserOut"];

const CHANGES = [
  {
    verb: "Make operator",
    icon: ShieldPlus,
    applies: (user: User) => !user.isOperator,
    body: { operator: true },
    description: "They can then run commands on the server, read its environment, and manage every account.",
  },
  {
    verb: "Remove as operator",
    icon: ShieldMinus,
    applies: (user: User) => user.isOperator,
    body: { operator: false },
    description: "They keep their roles in their workspaces.",
  },
  {
    verb: "Deactivate",
    icon: UserX,
    applies: (user: User) => user.isActive,
    body: { active: false },
    description: "Their sign-ins, tokens and triggers stop in every workspace, until they are activated again.",
  },
  {
    verb: "Activate",
    icon: UserCheck,
    applies: (user: User) => !user.isActive,
    body: { active: true },
    description: "Their password, tokens and triggers work again.",
  },
];

export function Users() {
  const users = usePages(["access", "users"], (at) => body(client.GET("/api/v1/users", from(at))));
  const [confirmation, ask] = useConfirmation();
  if (!users.data) return <Unloaded queries={[users]} rows={3} />;
  const propose = (username: string, { verb, description, body }: (typeof CHANGES)[number]) =>
    ask({
      title: `${verb}: ${username}`,
      description,
      verb,
      look: body.active ? "primary" : "danger",
      change: () => client.PATCH("/api/v1/users/{username}", { params: { path: { username } }, body }),
    });
  return (
    <>
      <Section title="Every account on this server" lead="Only operators see this list.">
        <ul className="listing access-list" aria-label="Users">
          {users.data.map((user) => {
            const { username, email, workspaces, lastLogin } = user;
            const note = [email, `In ${workspaces.join(", ") || "no workspace"}`].filter(Boolean).join(" · ");
            return (
              <Row key={username} name={username} badges={<UserBadges {...user} />} note={note}>
                <span className="faint spare">
                  {lastLogin ? "Signed in " : "Never signed in"}
                  {lastLogin && <Ago at={lastLogin} />}
                </span>
                <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label={`Manage ${username}`} />}>
                  {CHANGES.filter(({ applies }) => applies(user)).map((change) => (
                    <MenuItem key={change.verb} icon={change.icon} onSelect={() => propose(username, change)}>
                      {change.verb}
                    </MenuItem>
                  ))}
                </Menu>
              </Row>
            );
          })}
        </ul>
      </Section>
      <MorePages of={users} />
      {confirmation}
    </>
  );
}
