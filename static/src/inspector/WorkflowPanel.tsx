import { SlidersHorizontal } from "lucide-react";
import { useMayEdit } from "../api/catalogue";
import { asText, nodesOf } from "../document/model";
import { useDraft, useSession } from "../editor/session";
import { Field } from "../forms/Field";
import { MapFields } from "../forms/MapFields";
import type { Schema } from "../forms/schema";
import { Fold } from "../ui/Fold";
import { useCallChoices } from "./callChoices";
import { setWorkflowField } from "./edits";
import { Marked, Strays } from "./Marked";
import { Panel } from "./Panel";
import { GENERAL, sectionsWith } from "./workflowForm";

/** Where an empty canvas has problems, which this panel cannot mend. */
const ABOUT_NODES = ["", "start", "nodes"];

export function WorkflowPanel() {
  const { editor, show } = useSession();
  const document = useDraft((draft) => draft.document);
  const isEmpty = nodesOf(document).length === 0;
  const problems = useDraft(({ saved }) => saved.problems).filter(
    ({ node, path }) => node === null && !(isEmpty && ABOUT_NODES.includes(String(path[0] ?? ""))),
  );
  const sections = sectionsWith(useCallChoices(document).tools);
  const mayEdit = useMayEdit();

  const form = (fields: Record<string, Schema>) => (
    <fieldset className="stack" disabled={!mayEdit}>
      {Object.entries(fields).map(([name, schema]) => {
        const Fields = schema.properties ? MapFields : Field;
        const onChange = (value: unknown) => setWorkflowField(editor, name, value);
        return (
          <Fields
            key={name}
            label={schema.title ?? name}
            path={[name]}
            value={document[name]}
            {...{ schema, onChange }}
          />
        );
      })}
    </fieldset>
  );
  return (
    <Marked problems={problems}>
      <Panel
        icon={<SlidersHorizontal />}
        title="Workflow settings"
        subtitle={asText(document.name)}
        wide
        footer={<Strays />}
        onClose={() => show(undefined)}
      >
        {form(GENERAL)}
        {sections.map(({ name, fields }) => (
          <Fold
            key={name}
            className="panel-fold"
            summary={
              <>
                <span className="grow">{name}</span>
                {Object.keys(fields).some((key) => key in document) && <span className="panel-set" aria-hidden />}
              </>
            }
            startOpen={problems.some(({ path }) => String(path[0]) in fields)}
          >
            {form(fields)}
          </Fold>
        ))}
      </Panel>
    </Marked>
  );
}
