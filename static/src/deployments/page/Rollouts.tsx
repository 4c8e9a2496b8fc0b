import { Undo2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { body, client } from "../../api/client";
import { usePages } from "../../api/pages";
import { Section } from "../../shell/Section";
import { Ago } from "../../ui/Ago";
import { Button, IconButton } from "../../ui/Button";
import { Badge } from "../../ui/Notice";
import { MorePages, Unloaded } from "../../ui/States";
import { historyLink, RELEASES } from "../../versions/queries";
import { REFRESH_MS, useRollback, type Deployment, type Rollout } from "../queries";

const AT_FIRST = 5;

export function Rollouts({ deployment: { name, workflow, canManage } }: { deployment: Deployment }) {
  const rollouts = usePages(
    [RELEASES, "rollouts", name],
    (cursor) =>
      body(client.GET("/api/v1/deployments/{name}/rollouts", { params: { path: { name }, query: { cursor } } })),
    REFRESH_MS,
  );
  const rollback = useRollback(name);
  const [showsAll, setShowsAll] = useState(false);
  const all = rollouts.data ?? [];
  return (
    <Section title="Rollouts">
      {!rollouts.data && <Unloaded queries={[rollouts]} />}
      <ol className="rollouts">
        {(showsAll ? all : all.slice(0, AT_FIRST)).map((rollout, index) => (
          <li key={rollout.number} className="row">
            <Story rollout={rollout} ofAnother={rollout.workflow !== workflow} />
            {index === 0 && <Badge tone="accent">Current</Badge>}
            {index > 0 && canManage && (
              <IconButton
                label={`Roll back to rollout ${rollout.number}`}
                icon={Undo2}
                disabled={rollback.isPending}
                onClick={({ detail }) => detail < 2 && rollback.mutate(rollout.number)}
              />
            )}
          </li>
        ))}
      </ol>
      <div className="page-section-body">
        {!showsAll && all.length > AT_FIRST && <Button onClick={() => setShowsAll(true)}>Show earlier</Button>}
        {showsAll && <MorePages of={rollouts} />}
      </div>
    </Section>
  );
}

function Story({ rollout, ofAnother }: { rollout: Rollout; ofAnother: boolean }) {
  const { number, workflow, version, message, bindings, models, isRollback, author, createdAt } = rollout;
  const mapped = [bindings, models].flatMap((mapping) => Object.entries(mapping).map((pair) => pair.join(" → ")));
  return (
    <div className="grow">
      <p className="truncate" title={message}>
        <Link className="link" href={historyLink(workflow, { after: version })}>
          {ofAnother && `${workflow} `}v{version}
        </Link>{" "}
        {message}
      </p>
      <p className="field-hint">
        #{number} · {isRollback ? "Rolled back" : "Deployed"} by {author} <Ago at={createdAt} />
        {mapped.length > 0 && ` · ${mapped.join(", ")}`}
      </p>
    </div>
  );
}
