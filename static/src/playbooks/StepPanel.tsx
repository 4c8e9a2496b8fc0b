import { ArrowLeft, ArrowRight, Trash2 } from "lucide-react";
import { useEffect, useId, useRef } from "react";
import { useMayEdit } from "../api/catalogue";
import { asText, labelOf, stepsOf, type DocumentNode, type JsonMap } from "../document/model";
import { useDraft, useSession } from "../editor/session";
import { Choices, NameInput } from "../forms/NameInput";
import { Panel } from "../inspector/Panel";
import { ProblemNotice } from "../inspector/Problems";
import { IconButton } from "../ui/Button";
import { SelectField } from "../ui/SelectField";
import { TextField } from "../ui/TextField";
import { findStep, leadTo, removeStep, renameStep, swap, swappable } from "./edits";
import { Area, Labelled } from "./fields";
import { END, linksOf } from "./flow";
import { LANGUAGES } from "./Highlighted";
import { kindOf, StepGlyph } from "./kinds";
import { Visits } from "./WalkPanel";

const ROUTE_NAMES = { next: "Then", true: "If true", false: "If false" };

export function StepPanel({ step, isNew }: { step: DocumentNode; isNew: boolean }) {
  const { editor, select } = useSession();
  const problems = useDraft(({ saved }) => saved.problems).filter(({ node }) => node === step.id);
  const [mayEdit, id, form] = [useMayEdit(), useId(), useRef<HTMLFieldSetElement>(null)];
  useEffect(() => {
    if (isNew) form.current?.querySelector("input")?.focus();
  }, [isNew, step.id, form]);

  const bound = (field: string, { isOptional = false } = {}) => ({
    value: asText(step[field]),
    onChange(text: string) {
      editor.edit((document) => {
        const own: JsonMap = findStep(document, step.id) ?? {};
        if (text || !isOptional) own[field] = text;
        else delete own[field];
      }, `${step.id} ${field}`);
    },
  });

  function rename(next: string) {
    editor.edit((document) => renameStep(document, step.id, next));
    select(next);
  }

  return (
    <Panel
      name="Step"
      icon={<StepGlyph type={step.type} />}
      title={labelOf(step)}
      subtitle={`${kindOf(step.type).name} step`}
      actions={mayEdit && <Actions id={step.id} />}
      footer={problems.map((problem, index) => (
        <ProblemNotice key={index} problem={problem} />
      ))}
      onClose={() => select()}
    >
      <fieldset ref={form} className="stack" disabled={!mayEdit}>
        <div className="node-names">
          <TextField label="Label" placeholder={step.id} {...bound("label", { isOptional: true })} />
          <Labelled id={id} label="Id">
            <NameInput key={step.id} id={id} name={step.id} onRename={rename} />
          </Labelled>
        </div>
        {step.type === "conditional" ? (
          <Area label="Condition" hint="In words. The agent decides whether it holds." {...bound("condition")} />
        ) : step.type === "code" ? (
          <>
            <TextField
              label="Language"
              maxLength={40}
              list={`${id}-all`}
              {...bound("language", { isOptional: true })}
            />
            <Choices id={`${id}-all`} choices={LANGUAGES} />
            <Area
              label="Code"
              language={asText(step.language)}
              hint="The agent runs this itself. Flowyard never executes it."
              {...bound("content")}
            />
          </>
        ) : (
          <Area label="Instructions" hint="Markdown." {...bound("content")} />
        )}
        <Targets id={step.id} />
      </fieldset>
      <Visits of={step.id} />
    </Panel>
  );
}

function Targets({ id }: { id: string }) {
  const { editor } = useSession();
  const document = useDraft((draft) => draft.document);
  const choices = new Map([...stepsOf(document).map((step) => [step.id, labelOf(step)] as const), [END, "End"]]);
  return linksOf(document)
    .filter(({ from }) => from === id)
    .map((link, index) => (
      <SelectField
        key={index}
        label={ROUTE_NAMES[link.route]}
        choices={choices.has(link.to) ? [...choices] : [[link.to, `${link.to} (no such step)`], ...choices]}
        value={link.to}
        onChange={(to) => editor.edit((draft) => leadTo(draft, { ...link, to }))}
      />
    ));
}

function Actions({ id }: { id: string }) {
  const { editor } = useSession();
  const links = swappable(useDraft((draft) => draft.document));
  const swapping = (end: "from" | "to") => {
    const link = links.find((each) => each[end] === id);
    return { disabled: !link, onClick: () => link && editor.edit((document) => swap(document, link)) };
  };
  return (
    <>
      <IconButton label="Move earlier" icon={ArrowLeft} {...swapping("to")} />
      <IconButton label="Move later" icon={ArrowRight} {...swapping("from")} />
      <IconButton label="Delete step" icon={Trash2} onClick={() => editor.edit((draft) => removeStep(draft, id))} />
    </>
  );
}
