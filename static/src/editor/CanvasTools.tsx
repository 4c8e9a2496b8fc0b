import { Plus, Sparkles, Workflow } from "lucide-react";
import { Button, Tip } from "../ui/Button";
import { Empty } from "../ui/States";
import type { Action } from "./graph/action";
import type { Desk } from "./graph/desk";
import { spotFor } from "./graph/editActions";
import { keyNames } from "./graph/keys";
import { Trail } from "./graph/Trail";
import { ModelBanner } from "./ModelBanner";

interface Props {
  desk: Desk;
  actions: Action[];
  pinned: string[];
}

/** What floats over the canvas while a draft is edited. */
export function CanvasTools({ desk, actions, pinned }: Props) {
  const { document, diagram, commands, selection, cards, only } = desk;
  const isEmpty = diagram.cards.size + diagram.notes.length === 0;
  const add = () => desk.ask({ kind: "add", spot: spotFor(desk) });
  const buttons = (...titles: string[]) =>
    actions
      .filter(({ title }) => titles.includes(title))
      .map((action) => <ActionButton key={action.title} {...action} />);
  const addFirst = commands && (
    <>
      <Button look="primary" icon={Plus} onClick={add}>
        Add the first node
      </Button>
      <Button icon={Sparkles} onClick={() => desk.session.show("assistant")}>
        Describe it
      </Button>
    </>
  );
  return (
    <>
      {isEmpty && (
        <div className="canvas-empty">
          <Empty icon={Workflow} title="An empty canvas" action={addFirst}>
            A workflow is a graph of nodes: models, tools, code, and people who decide. Add one, or paste some.
          </Empty>
        </div>
      )}
      <div className="canvas-top">
        <div className="floating" role="group" aria-label="Canvas tools">
          {commands && !isEmpty && (
            <>
              <Button look="quiet" icon={Plus} onClick={add}>
                Add node
              </Button>
              {buttons("Add a note", "Tidy up")}
              <hr />
            </>
          )}
          {commands && buttons("Undo", "Redo")}
          {commands && <hr />}
          {buttons("Find", "Command palette", "Keyboard shortcuts")}
        </div>
        <Trail />
        {cards.length > 0 && selection.length > 1 && (
          <div className="floating selection-tools" role="group" aria-label="Selection">
            <span>{selection.length.toLocaleString()} selected</span>
            {commands ? buttons("Duplicate", "Copy as YAML", "Delete") : buttons("Copy as YAML")}
          </div>
        )}
        {selection.length < 2 && <ModelBanner document={document} pinned={pinned} />}
      </div>
      {!isEmpty && selection.length === 0 && (
        <p className="canvas-hint">Arrow keys select a node. Press ? for all shortcuts.</p>
      )}
      <p className="unseen" aria-live="polite">
        {only && `${only.type?.title ?? only.typeName} selected: ${only.label}`}
      </p>
    </>
  );
}

function ActionButton({ title, icon, keys, run }: Action) {
  return (
    <Tip text={keys?.[0] ? `${title} (${keyNames(keys[0]).join(" ")})` : title}>
      <Button look="quiet" aria-label={title} icon={icon} disabled={!run} onClick={() => run && run()} />
    </Tip>
  );
}
