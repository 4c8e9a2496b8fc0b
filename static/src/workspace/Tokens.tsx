import { KeyRound } from "lucide-react";
import { Link } from "wouter";
import { TokenRow } from "../account/TokenRow";
import { body, client } from "../api/client";
import { usePages } from "../api/pages";
import { Section } from "../shell/Section";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { from } from "./queries";

const revoke = (id: number) =>
  client.DELETE("/api/v1/workspace/tokens/{token_id}", { params: { path: { token_id: id } } });

export function Tokens() {
  const tokens = usePages(["tokens", "all"], (at) => body(client.GET("/api/v1/workspace/tokens", from(at))));
  if (!tokens.data) return <Unloaded queries={[tokens]} rows={3} />;
  const own = (
    <Link className="button" href="/tokens">
      Your tokens
    </Link>
  );
  return (
    <>
      <Section title="API tokens" lead="Members make their own. You can revoke any of them." actions={own}>
        {tokens.data.length === 0 ? (
          <Empty icon={KeyRound} title="No tokens yet">
            Nothing uses this workspace through the API.
          </Empty>
        ) : (
          <ul className="listing" aria-label="Tokens">
            {tokens.data.map((token) => (
              <TokenRow
                key={token.id}
                token={token}
                owner={token.username}
                now={tokens.dataUpdatedAt}
                revoke={revoke}
              />
            ))}
          </ul>
        )}
      </Section>
      <MorePages of={tokens} />
    </>
  );
}
