import { BookOpen, KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "wouter";
import { body, client } from "../api/client";
import { usePages } from "../api/pages";
import { Page } from "../shell/Page";
import { Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { NewTokenDialog } from "./NewTokenDialog";
import { TokenRow } from "./TokenRow";

const revoke = (id: number) => client.DELETE("/api/v1/tokens/{token_id}", { params: { path: { token_id: id } } });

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
            <TokenRow key={token.id} token={token} now={tokens.dataUpdatedAt} revoke={revoke} />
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
