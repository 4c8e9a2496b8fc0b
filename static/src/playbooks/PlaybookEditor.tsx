import { useEffect, useEffectEvent, useState } from "react";
import { useMayEdit } from "../api/catalogue";
import { listen } from "../api/socket";
import type { Run } from "../api/types";
import { Banners } from "../drafts/Banners";
import { YamlPanel } from "../drafts/YamlPanel";
import { useShortcuts } from "../editor/graph/action";
import { useAttention, useDraft, useSession } from "../editor/session";
import { ProblemsPanel } from "../inspector/Problems";
import { RunBar } from "../runs/RunBar";
import type { Editing } from "./board";
import { DetailsPanel } from "./DetailsPanel";
import { addStep, findStep, freeStepId, leadTo, removeStep } from "./edits";
import { PlaybookBar } from "./PlaybookBar";
import { PlaybookCanvas } from "./PlaybookCanvas";
import { StepPanel } from "./StepPanel";
import { Tools } from "./Tools";
import { WalkPanel } from "./WalkPanel";

interface Props {
  run: Run | undefined;
  onWalk: (id: string) => void;
}

export default function PlaybookEditor({ run, onWalk }: Props) {
  const { editor, select, show, attend, watch } = useSession();
  const [document, problems] = [useDraft((draft) => draft.document), useDraft(({ saved }) => saved.problems)];
  const { selection, view, lit } = useAttention((attention) => attention);
  const step = findStep(document, selection[0]);
  const [added, setAdded] = useState<string>();
  const mayEdit = useMayEdit();
  useNewWalks((id) => {
    onWalk(id);
    if (!view) attend({ view: "run" });
  });

  const editing: Editing = {
    add(type, outlet) {
      const id = freeStepId(document, type);
      editor.edit((draft) => addStep(draft, type, id, outlet));
      setAdded(id);
      select(id);
    },
    lead: (link) => editor.edit((draft) => leadTo(draft, link)),
  };

  function choose(id: string | undefined) {
    setAdded(undefined);
    attend({ selection: id ? [id] : [], lit: [] });
  }

  const remove = mayEdit && step && (() => editor.edit((draft) => removeStep(draft, step.id)));
  useShortcuts(() => [
    { keys: ["Mod+Z"], reach: "panels", run: editor.undo },
    { keys: ["Mod+Shift+Z", "Mod+Y"], reach: "panels", run: editor.redo },
    { keys: ["Delete", "Backspace"], run: remove },
    { keys: ["Escape"], reach: "fields", run: step && (() => choose(undefined)) },
  ]);

  function panel() {
    if (view === "yaml") return <YamlPanel />;
    if (step) return <StepPanel step={step} isNew={step.id === added} />;
    if (view === "settings") return <DetailsPanel />;
    if (view === "problems") return <ProblemsPanel />;
    return view === "run" && run && <WalkPanel run={run} hasPage onClose={() => show(undefined)} />;
  }

  const board = { document, problems, lit, selected: step?.id, editing: mayEdit ? editing : undefined };
  const showWalk = view === "run" && !step ? undefined : () => show("run");
  return (
    <>
      <PlaybookBar onWalk={onWalk} />
      <Banners />
      <div className="workbench">
        <PlaybookCanvas {...board} onSelect={choose}>
          {mayEdit && <Tools editing={editing} selected={step?.id} />}
          {run && <RunBar run={run.id} isReal onShow={showWalk} onDismiss={() => watch(undefined)} />}
        </PlaybookCanvas>
        {panel()}
      </div>
    </>
  );
}

/** Tells of a walk that is under way when the page opens, and of each that starts later. */
function useNewWalks(onWalk: (id: string) => void): void {
  const draft = useDraft(({ saved }) => saved.id);
  const tell = useEffectEvent(onWalk);
  useEffect(() => {
    let known: string | null | undefined;
    return listen<{ walk?: { id: string; status: string } | null }>({
      path: () => `/ws/drafts/${draft}`,
      onFrame({ walk }) {
        const isUnasked = !new URLSearchParams(location.search).has("run");
        if (walk && (known === undefined ? walk.status === "waiting" && isUnasked : walk.id !== known)) tell(walk.id);
        known = walk?.id ?? null;
      },
    });
  }, [draft]);
}
