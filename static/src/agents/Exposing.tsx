import { Link } from "wouter";
import { useSettingsChange, type Deployment } from "../deployments/queries";
import { Section } from "../shell/Section";
import { Failure } from "../ui/Notice";

/** On a deployment's settings. */
export function Exposing({ deployment: { name, exposed, canManage } }: { deployment: Deployment }) {
  const change = useSettingsChange(name);
  const lead = (
    <>
      <Link className="inline-link" href="/agents">
        Agents
      </Link>{" "}
      that may run this deployment get it as an MCP tool, typed by its schemas.
    </>
  );
  const toggle = (
    <input
      className="switch"
      type="checkbox"
      role="switch"
      aria-label="Offer as a tool"
      disabled={!canManage}
      checked={change.isPending ? change.variables.exposed : exposed}
      onChange={({ target }) => change.mutate({ exposed: target.checked })}
    />
  );
  return (
    <Section title="Offer as a tool" lead={lead} actions={toggle}>
      {change.error && (
        <div className="page-section-body">
          <Failure error={change.error} />
        </div>
      )}
    </Section>
  );
}
