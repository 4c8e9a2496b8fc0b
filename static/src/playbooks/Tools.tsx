import { BookOpen, Plus, Redo2, Undo2 } from "lucide-react";
import { stepsOf } from "../document/model";
import { useDraft, useSession } from "../editor/session";
import { Button, IconButton } from "../ui/Button";
import { Empty } from "../ui/States";
import type { Editing } from "./board";
import type { StepType } from "./edits";
import { END, linksOf } from "./flow";
import { STEP_KINDS } from "./kinds";
import { AddMenu } from "./TrackView";

export function Tools({ editing, selected }: { editing: Editing; selected: string | undefined }) {
  const { editor } = useSession();
  const { document, canUndo, canRedo } = useDraft((draft) => draft);

  /** After the selected step, or else where the playbook first ends. */
  function add(type: StepType) {
    const links = linksOf(document);
    editing.add(type, links.find(({ from, to }) => (selected ? from === selected : to === END)) ?? links.at(-1));
  }

  const firsts = Object.entries(STEP_KINDS).map(([type, { name, icon }]) => (
    <Button key={type} icon={icon} onClick={() => add(type as StepType)}>
      {name}
    </Button>
  ));
  return (
    <>
      {stepsOf(document).length === 0 && (
        <div className="canvas-empty">
          <Empty icon={BookOpen} title="Add the first step" action={firsts}>
            An outside agent follows a playbook by itself: it reads the instructions, runs the code on its own side, and
            decides at each conditional.
          </Empty>
        </div>
      )}
      <div className="canvas-top">
        <div className="floating" role="group" aria-label="Canvas tools">
          <AddMenu onAdd={add}>
            <Button look="quiet" icon={Plus}>
              Add step
            </Button>
          </AddMenu>
          <hr />
          <IconButton label="Undo" icon={Undo2} disabled={!canUndo} onClick={editor.undo} />
          <IconButton label="Redo" icon={Redo2} disabled={!canRedo} onClick={editor.redo} />
        </div>
      </div>
    </>
  );
}
