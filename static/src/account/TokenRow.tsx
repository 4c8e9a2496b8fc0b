import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Bot } from "lucide-react";
import { useState } from "react";
import type { components } from "../api/schema";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Badge } from "../ui/Notice";
import "./tokens.css";

interface Props {
  token: components["schemas"]["TokenOut"];
  /** In a list of several people's. */
  owner?: string;
  now: number;
  revoke: (id: number) => Promise<unknown>;
}

export function TokenRow({ token: { id, label, agent, scopes, createdAt, expiresAt }, owner, now, revoke }: Props) {
  const [asking, setAsking] = useState(false);
  const queries = useQueryClient();
  const revocation = useMutation({
    mutationFn: () => revoke(id),
    onSuccess: () => queries.invalidateQueries({ queryKey: ["tokens"] }),
  });
  const name = label || `Token ${id}`;
  const hasExpired = expiresAt !== null && Date.parse(expiresAt) <= now;
  return (
    <li>
      <div className="grow">
        <div className="row token-terms">
          <strong className="truncate">{name}</strong>
          {hasExpired && <Badge tone="danger">Expired</Badge>}
          {agent && <Badge icon={Bot}>Agent</Badge>}
          {scopes.length === 0 && <Badge tone="warning">Full access</Badge>}
          {scopes.map((scope) => (
            <Badge key={scope}>{scope}</Badge>
          ))}
        </div>
        <p className="faint">
          {owner && `Token ${id} of ${owner} · `}Created <Ago at={createdAt} /> ·{" "}
          {expiresAt ? (hasExpired ? "Expired " : "Expires ") : "Never expires"}
          {expiresAt && <Ago at={expiresAt} />}
        </p>
      </div>
      <Button aria-label={`Revoke ${name}`} onClick={() => setAsking(true)}>
        Revoke
      </Button>
      {asking && (
        <FormDialog
          title={`Revoke ${name}?`}
          description="Whatever uses it is refused from now on. This cannot be undone."
          verb="Revoke"
          look="danger"
          action={revocation}
          onClose={() => setAsking(false)}
        />
      )}
    </li>
  );
}
