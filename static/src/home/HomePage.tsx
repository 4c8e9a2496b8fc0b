import { Plus, Upload, Workflow } from "lucide-react";
import { useState } from "react";
import { useMayEdit, useTools, useWorkflows } from "../api/catalogue";
import { Page } from "../shell/Page";
import { Button } from "../ui/Button";
import { Empty, Unloaded } from "../ui/States";
import { ImportDialog, NewDialog } from "./dialogs";
import "./home.css";
import { Recipes } from "./Recipes";
import { WorkflowRow } from "./WorkflowRow";

export function HomePage() {
  const workflows = useWorkflows();
  const mayEdit = useMayEdit();
  // The first listing connects to each toolset, so it is better begun before a canvas needs it.
  useTools();
  const [dialog, setDialog] = useState<"new" | "import">();
  const close = () => setDialog(undefined);
  const actions = mayEdit && (
    <>
      <Button icon={Upload} onClick={() => setDialog("import")}>
        Import
      </Button>
      <Button look="primary" icon={Plus} onClick={() => setDialog("new")}>
        New workflow
      </Button>
    </>
  );
  return (
    <Page title="Workflows" lead="Draw them, run them, and watch each step as it happens." actions={actions}>
      {!workflows.data && <Unloaded queries={[workflows]} rows={2} />}
      {workflows.data?.length === 0 && (
        <div className="sheet">
          <Empty icon={Workflow} title="No workflows yet">
            Start a new one, import a YAML file, or copy one of the recipes below.
          </Empty>
        </div>
      )}
      {!!workflows.data?.length && (
        <ul className="sheet listing" aria-label="Workflows">
          {workflows.data
            .toSorted((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt))
            .map((workflow) => (
              <WorkflowRow key={workflow.name} workflow={workflow} />
            ))}
        </ul>
      )}
      {mayEdit && workflows.data && <Recipes />}
      {dialog === "new" && <NewDialog onClose={close} />}
      {dialog === "import" && <ImportDialog onClose={close} />}
    </Page>
  );
}
