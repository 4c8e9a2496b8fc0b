import { Fold } from "../../ui/Fold";
import { Notice } from "../../ui/Notice";
import { count } from "../../ui/text";
import { historyLink } from "../../versions/queries";
import { Grants } from "../Grants";
import type { DeploymentSummary, Review } from "../queries";

/** All the grants of a new deployment, and only the difference for one that exists. */
export function GrantReview({ review, existing }: { review: Review; existing: DeploymentSummary | undefined }) {
  const { workflow, version, grants, dropped } = review;
  const asked = grants.filter(({ needsApproval }) => needsApproval);
  const kept = grants.filter(({ needsApproval }) => !needsApproval);
  return (
    <section className="stack tight" aria-label="Grants">
      <div className="row">
        <h3 className="grow">{existing ? `What changes for ${existing.name}` : "What it will be allowed to do"}</h3>
        {existing && existing.version !== version && (
          <a
            className="link"
            target="_blank"
            href={historyLink(workflow, { before: existing.version, after: version })}
          >
            Compare v{existing.version} with v{version}
          </a>
        )}
      </div>
      {asked.length > 0 ? (
        <Grants label="Grants to approve" grants={asked} workflow={workflow} compared={!!existing} />
      ) : (
        <Notice tone="success">
          {existing ? "It needs nothing beyond what is already approved." : "It uses no tools, hosts or models."}
        </Notice>
      )}
      {dropped.length > 0 && (
        <Notice>
          <p>It gives up:</p>
          <ul aria-label="Grants given up">
            {dropped.map((grant) => (
              <li key={grant}>
                the {grant.slice(0, grant.indexOf(":"))} <code>{grant.slice(grant.indexOf(":") + 1)}</code>
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {kept.length > 0 && (
        <Fold className="deploy-kept" summary={`${count(kept.length, "grant")} already approved`}>
          <Grants label="Grants already approved" grants={kept} workflow={workflow} />
        </Fold>
      )}
    </section>
  );
}
