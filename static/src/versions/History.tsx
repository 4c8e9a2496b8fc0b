import type { ReactNode } from "react";
import { Link } from "wouter";
import { useDeployments } from "../deployments/queries";
import { stateOf } from "../deployments/state";
import { StateBadge } from "../deployments/StateBadge";
import { Ago } from "../ui/Ago";
import { count } from "../ui/text";
import { useComparison } from "./comparison";
import { entriesOf } from "./diff/entries";
import { historyLink, type Side, type Version } from "./queries";

interface Props {
  workflow: string;
  versions: Version[];
  shown: Side;
  /** Follows the last version. */
  more: ReactNode;
}

export function History({ workflow, versions, shown, more }: Props) {
  const deployments = useDeployments(workflow).data ?? [];
  const unpublished = useComparison(workflow, versions[0]?.number, "draft").data;
  const changes = unpublished && entriesOf(unpublished).length;
  const link = (after: Side, text: string) => (
    <Link className="listing-link" href={historyLink(workflow, { after })} aria-current={after === shown || undefined}>
      {text}
    </Link>
  );
  return (
    <ol className="history" aria-label="Versions">
      <li>
        {link("draft", "Draft")}
        <p className="field-hint">
          {changes === undefined ? "…" : changes ? count(changes, "unpublished change") : "No unpublished changes"}
        </p>
      </li>
      {versions.map(({ number, message, author, createdAt, hash }) => (
        <li key={number}>
          <div className="row">
            {link(number, `Version ${number}`)}
            <code className="history-hash">{hash.slice(0, 8)}</code>
          </div>
          {message && <p className="prose history-message">{message}</p>}
          <p className="field-hint">
            {author} · <Ago at={createdAt} />
          </p>
          <div className="row history-places">
            {deployments
              .filter(({ version }) => version === number)
              .map((each) => (
                <Link
                  key={each.name}
                  href={`/deployments/${each.name}`}
                  title={`${stateOf(each).name} as ${each.name}`}
                >
                  <StateBadge of={each}>
                    <span className="truncate">{each.name}</span>
                  </StateBadge>
                </Link>
              ))}
          </div>
        </li>
      ))}
      {more && <li>{more}</li>}
    </ol>
  );
}
