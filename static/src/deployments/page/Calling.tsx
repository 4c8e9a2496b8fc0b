import { BookOpen, FileJson, KeyRound } from "lucide-react";
import { Link } from "wouter";
import { Section } from "../../shell/Section";
import { Copyable } from "../../ui/Copyable";
import type { Deployment } from "../queries";
import { curlLine } from "./curl";

export function Calling({ deployment: { name, inputSchema, canRun } }: { deployment: Deployment }) {
  const lead = (
    <>
      Set <code>FLOWYARD_TOKEN</code> to an API token. The call answers when the run ends or waits.
    </>
  );
  return (
    <Section title="Call it" lead={lead}>
      <div className="page-section-body stack tight">
        <Copyable label="curl command" text={curlLine(name, inputSchema)} />
        <div className="row deployment-links">
          {canRun && (
            <Link className="button quiet small" href={`/tokens?deployment=${name}`}>
              <KeyRound /> Create a token
            </Link>
          )}
          <a className="button quiet small" href={`/api/v1/docs?deployment=${name}`} target="_blank">
            <BookOpen /> API docs
          </a>
          <a className="button quiet small" href={`/api/v1/deployments/${name}/openapi.json`} target="_blank">
            <FileJson /> OpenAPI document
          </a>
        </div>
      </div>
    </Section>
  );
}
