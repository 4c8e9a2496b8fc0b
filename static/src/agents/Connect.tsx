import { useMutation, useQueryClient } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { body, client } from "../api/client";
import { Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { Failure, Notice } from "../ui/Notice";
import { Segments } from "../ui/Segments";
import { CLIENTS, type ClientKey } from "./clients";

const DAYS = 90;
const DAY_MS = 86_400_000;
const NAMES = Object.fromEntries(Object.entries(CLIENTS).map(([key, { name }]) => [key, name]));

export function Connect() {
  const [chosen, choose] = useState<ClientKey>("claude");
  const { name, where, lines } = CLIENTS[chosen];
  const queries = useQueryClient();
  const creation = useMutation({
    mutationFn() {
      const expiresAt = new Date(Date.now() + DAYS * DAY_MS).toISOString();
      const label = chosen === "stdio" ? "MCP client" : name;
      return body(client.POST("/api/v1/tokens", { body: { label, agent: true, expiresAt } }));
    },
    onSuccess: () => queries.invalidateQueries({ queryKey: ["tokens"] }),
    gcTime: 0,
  });
  const token = creation.data?.token;
  const create = (
    <Button
      look={token ? undefined : "primary"}
      icon={KeyRound}
      busy={creation.isPending}
      onClick={() => creation.mutate()}
    >
      {token ? "Create another" : "Create agent token"}
    </Button>
  );
  return (
    <Section
      title="Connect an agent"
      lead="An agent acts as you, but can never answer a request or approve grants."
      actions={create}
    >
      <div className="page-section-body stack">
        <div className="agent-clients">
          <Segments<ClientKey> label="Client" choices={NAMES} value={chosen} onChange={choose} />
        </div>
        <div className="stack tight">
          <p className="faint">{where}</p>
          <Copyable label="Set-up lines" text={lines(location.origin, token ?? "YOUR_TOKEN")} />
        </div>
        {creation.error && <Failure error={creation.error} />}
        <div role="status" className="agent-token">
          {token && (
            <Notice tone="success">
              Your token is in the lines above, and is shown only this once. It lasts {DAYS} days, unless you revoke it
              under{" "}
              <Link className="inline-link" href="/tokens">
                API tokens
              </Link>
              .
            </Notice>
          )}
        </div>
      </div>
    </Section>
  );
}
