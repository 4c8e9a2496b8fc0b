import { useMutation, useQueryClient } from "@tanstack/react-query";
import { BookOpen, Bot, KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import { body, client } from "../api/client";
import { usePages } from "../api/pages";
import type { components } from "../api/schema";
import { Page } from "../shell/Page";
import { Section } from "../shell/Section";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { FormDialog } from "../ui/Dialog";
import { Badge } from "../ui/Notice";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { NewTokenDialog } from "./NewTokenDialog";
import "./tokens.css";

type Token = components["schemas"]["TokenOut"];

export default function TokensPage() {
  const tokens = usePages(["tokens"], (cursor) =>
    body(client.GET("/api/v1/tokens", { params: { query: { cursor } } })),
  );
  const deployment = useSearchParams()[0].get("deployment");
  const [adding, setAdding] = useState(deployment !== null);
  const [fresh, setFresh] = useState<{ id: number; token: string }>();
  const actions = (
    <>
      <a className="button" href="/api/v1/docs" target="_blank">
        <BookOpen /> API docs
      </a>
      <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
        New token
      </Button>
    </>
  );
  const back = deployment && (
    <Link className="button" href={`/deployments/${encodeURIComponent(deployment)}`}>
      Back to {deployment}
    </Link>
  );
  return (
    <Page title="API tokens" lead="Your keys to the REST API and the command line." narrow actions={actions}>
      {fresh && tokens.data?.some(({ id }) => id === fresh.id) && (
        <Section title="Copy your token now" lead="It is shown only this once." actions={back}>
          <div className="page-section-body">
            <Copyable label="Token" text={fresh.token} />
          </div>
        </Section>
      )}
      {!tokens.data && <Unloaded queries={[tokens]} rows={2} />}
      {tokens.data?.length === 0 && (
        <div className="sheet">
          <Empty icon={KeyRound} title="No tokens yet">
            Give each script or service its own, with only the scopes that it needs.
          </Empty>
        </div>
      )}
      {!!tokens.data?.length && (
        <ul className="sheet listing" aria-label="Tokens">
          {tokens.data.map((token) => (
            <TokenRow key={token.id} token={token} now={tokens.dataUpdatedAt} />
          ))}
        </ul>
      )}
      <MorePages of={tokens} />
      {adding && (
        <NewTokenDialog
          forDeployment={deployment}
          onCreated={(token) => {
            setFresh(token);
            setAdding(false);
          }}
          onClose={() => setAdding(false)}
        />
      )}
    </Page>
  );
}

function TokenRow({ token: { id, label, agent, scopes, createdAt, expiresAt }, now }: { token: Token; now: number }) {
  const [asking, setAsking] = useState(false);
  const queries = useQueryClient();
  const revocation = useMutation({
    mutationFn: () => client.DELETE("/api/v1/tokens/{token_id}", { params: { path: { token_id: id } } }),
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
          Created <Ago at={createdAt} /> · {expiresAt ? (hasExpired ? "Expired " : "Expires ") : "Never expires"}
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
