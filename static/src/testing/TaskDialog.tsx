import { useMutation } from "@tanstack/react-query";
import type { JsonMap } from "../document/model";
import { Dialog, FormDialog } from "../ui/Dialog";
import { addCases, deleteCase, rewriteCase, type Case } from "./queries";
import { RunChoices } from "./RunChoices";
import { SourceDialog } from "./SourceDialog";
import { starterCase } from "./sources";

export type Task =
  | { kind: "write" | "import" | "from-run" }
  | { kind: "edit"; stored: Case; source: string }
  | { kind: "delete"; stored: Case };

/** Undefined for someone who may only read. */
export type Begin = ((task: Task) => void) | undefined;

interface Props {
  task: Task;
  workflow: string;
  document: JsonMap;
  cases: Case[];
  /** Given the case to show next. */
  onDone: (shown?: Case) => Promise<void>;
  onClose: () => void;
}

export function TaskDialog({ task, workflow, document, cases, onDone, onClose }: Props) {
  const names = cases.map(({ name }) => name);
  async function add(source: string) {
    const { items } = await addCases(workflow, source);
    await onDone(items.length === 1 ? items[0] : undefined);
  }
  const adding = { replaceable: names, save: add, onClose };
  switch (task.kind) {
    case "write":
      return <SourceDialog title="Write a case" verb="Add" start={starterCase(document, names)} {...adding} />;
    case "import":
      return <SourceDialog title="Import a test file" verb="Import" start="" takesFile {...adding} />;
    case "edit": {
      const save = (source: string) => rewriteCase(task.stored, source).then(onDone);
      return <SourceDialog title="Edit the case" verb="Save" start={task.source} save={save} onClose={onClose} />;
    }
    case "delete":
      return <DeleteDialog stored={task.stored} onDone={onDone} onClose={onClose} />;
    case "from-run":
      return (
        <Dialog
          title="Add a case from a run"
          description="Its replies and answers become mocks, and its result is expected. An older run can be saved from its own page."
          wide
          onClose={onClose}
        >
          <div className="dialog-body">
            <div className="sheet tests-runs">
              <RunChoices workflow={workflow} onSaved={onDone} />
            </div>
          </div>
        </Dialog>
      );
  }
}

function DeleteDialog({ stored, onDone, onClose }: { stored: Case } & Pick<Props, "onDone" | "onClose">) {
  const deletion = useMutation({ mutationFn: () => deleteCase(stored), onSuccess: () => onDone() });
  return (
    <FormDialog
      title={`Delete “${stored.name}”?`}
      description="The case cannot be brought back."
      verb="Delete"
      look="danger"
      action={deletion}
      onClose={onClose}
    />
  );
}
