import { Archive, BookOpen, Plus, SearchX, Workflow } from "lucide-react";
import { useState } from "react";
import { useToolListing } from "../api/callables";
import { useMayEdit, useMe } from "../api/catalogue";
import { body, client } from "../api/client";
import { useSearchedPages } from "../api/pages";
import { useHits } from "../search/hits";
import { BestTools, ToolList } from "../search/ToolList";
import { ConnectModelCard } from "../setup/ConnectModel";
import { Page } from "../shell/Page";
import { Button } from "../ui/Button";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { NewDialog } from "./dialogs";
import { listsWorkflows, useFilters } from "./filters";
import "./home.css";
import { Importer } from "./Importer";
import { RecentRuns } from "./RecentRuns";
import { Recipes } from "./Recipes";
import { Toolbar } from "./Toolbar";
import { Unsaved } from "./Unsaved";
import { WorkflowRow } from "./WorkflowRow";

export function HomePage() {
  const [{ tab, q }] = useFilters();
  const me = useMe().data;
  const mayEdit = useMayEdit();
  useToolListing();
  const [creating, setCreating] = useState<"workflow" | "playbook">();
  const actions = mayEdit && (
    <>
      <Importer />
      <Button icon={BookOpen} onClick={() => setCreating("playbook")}>
        New playbook
      </Button>
      <Button look="primary" icon={Plus} onClick={() => setCreating("workflow")}>
        New workflow
      </Button>
    </>
  );
  return (
    <Page title="Workflows" lead="Draw them, run them, and watch each step as it happens." actions={actions}>
      {me && <Unsaved owner={me} />}
      <ConnectModelCard />
      <RecentRuns />
      <Toolbar />
      {tab === "recipes" && <Recipes search={q} />}
      {tab === "tools" && <ToolList search={q} />}
      {listsWorkflows(tab) && <Workflows key={tab} />}
      {creating && <NewDialog kind={creating} onClose={() => setCreating(undefined)} />}
    </Page>
  );
}

function Workflows() {
  const [{ tab, q, category, sort }, filter] = useFilters();
  const archived = tab === "archived";
  const kind = tab === "playbooks" ? ("playbook" as const) : undefined;
  const showsOthers = tab === "active" && !category;
  const mayEdit = useMayEdit();
  const query = { q, category, kind, sort: sort || (q.trim() ? undefined : ("updated" as const)), archived };
  const isPreparing = useHits(q).data?.meaning === "preparing";
  const workflows = useSearchedPages(["workflows", "found", query, isPreparing], (cursor) =>
    body(client.GET("/api/v1/workflows", { params: { query: { ...query, cursor } } })),
  );
  if (!workflows.data) return <Unloaded queries={[workflows]} rows={3} />;
  return (
    <>
      {workflows.data.length === 0 ? (
        <div className="sheet">
          <Nothing />
        </div>
      ) : (
        <ul className="sheet listing" aria-label="Workflows">
          {workflows.data.map((workflow) => (
            <WorkflowRow key={workflow.name} workflow={workflow} archived={archived} />
          ))}
        </ul>
      )}
      <MorePages of={workflows} />
      {isPreparing && <p className="caption">Matching by meaning is being prepared. More may be found in a moment.</p>}
      {q.trim() && showsOthers && <BestTools search={q} onShowAll={() => filter({ tab: "tools" })} />}
      {mayEdit && showsOthers && !workflows.hasNextPage && <Recipes search={q} />}
    </>
  );
}

function Nothing() {
  const [{ tab, q, category }, filter] = useFilters();
  const mayEdit = useMayEdit();
  if (q || category) {
    const clear = <Button onClick={() => filter({ q: "", category: "" })}>Clear the search</Button>;
    return (
      <Empty icon={SearchX} title="No workflow matches" action={clear}>
        Names, titles, descriptions, categories and steps are searched.{" "}
        {tab === "active" && "Archived workflows are listed apart."}
      </Empty>
    );
  }
  if (tab === "playbooks") {
    return (
      <Empty icon={BookOpen} title="No playbooks yet">
        A playbook is a list of steps that an outside agent follows by itself.
      </Empty>
    );
  }
  return tab === "archived" ? (
    <Empty icon={Archive} title="Nothing is archived">
      Archive a workflow from its menu to put it away. It keeps its versions and runs.
    </Empty>
  ) : (
    <Empty icon={Workflow} title="No workflows yet">
      {mayEdit
        ? "Start a new one, drop a YAML file here, or copy one of the recipes below."
        : "They appear here once an editor has made one."}
    </Empty>
  );
}
