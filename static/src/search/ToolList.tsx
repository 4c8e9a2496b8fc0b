import { SearchX, Workflow } from "lucide-react";
import { useTools } from "../api/callables";
import { useMayEdit } from "../api/catalogue";
import { body, client } from "../api/client";
import type { Tool } from "../api/types";
import { complain, useCreation } from "../home/actions";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Notice";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { gistOf } from "../ui/text";

const FEW = 5;

export function ToolList({ search }: { search: string }) {
  const tools = useTools(search);
  if (!tools.data) return <Unloaded queries={[tools]} rows={3} />;
  if (tools.data.length === 0) {
    return (
      <div className="sheet">
        <Empty icon={SearchX} title="No tool matches">
          Admins add tools under Admin, as toolsets.
        </Empty>
      </div>
    );
  }
  return (
    <>
      <Rows tools={tools.data} />
      <MorePages of={tools} />
    </>
  );
}

/** Below the workflows that the same search found. */
export function BestTools({ search, onShowAll }: { search: string; onShowAll: () => void }) {
  const tools = useTools(search).data ?? [];
  if (tools.length === 0) return null;
  return (
    <section className="found-tools stack" aria-label="Matching tools">
      <header className="row">
        <h2 className="grow">Tools</h2>
        {tools.length > FEW && (
          <Button small look="quiet" onClick={onShowAll}>
            Show all
          </Button>
        )}
      </header>
      <Rows tools={tools.slice(0, FEW)} />
    </section>
  );
}

const Rows = ({ tools }: { tools: Tool[] }) => (
  <ul className="sheet listing" aria-label="Tools">
    {tools.map((tool) => (
      <ToolRow key={tool.name} tool={tool} />
    ))}
  </ul>
);

function ToolRow({ tool: { name, description, policy } }: { tool: Tool }) {
  const creation = useCreation(() => body(client.POST("/api/v1/tool-drafts", { body: { tool: name } })));
  const mayEdit = useMayEdit();
  return (
    <li>
      <div className="grow">
        <strong className="tool-name truncate">{name}</strong>
        <p className="faint truncate">{gistOf(description) || "No description"}</p>
      </div>
      <span className="listing-cell end spare">
        {policy === "ask" && <Badge>Asks first</Badge>}
        {policy === "deny" && <Badge tone="danger">Denied</Badge>}
      </span>
      {mayEdit && (
        <Button
          small
          icon={Workflow}
          aria-label={`Make a workflow from ${name}`}
          busy={creation.isPending}
          disabled={policy === "deny"}
          onClick={() => creation.mutate(undefined, { onError: complain("No workflow was made") })}
        >
          Make a workflow
        </Button>
      )}
    </li>
  );
}
