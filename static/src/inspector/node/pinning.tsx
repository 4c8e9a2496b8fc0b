import { Pin } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { withKey, type DocumentNode, type JsonMap } from "../../document/model";
import { routesOf } from "../../document/routes";
import { useDraft, useDraftCatalogue, useSession } from "../../editor/session";
import { Field } from "../../forms/Field";
import { kindOf, type Shape } from "../../forms/known";
import { mapValues } from "../../forms/schema";
import { asFixed } from "../../forms/values";
import { Button } from "../../ui/Button";
import { setPin } from "../edits";

// A pin is part of the draft, which is sent, checked and stored whole.
const LARGEST_PIN = 1_000_000;
const LARGEST_AS_FORM = 1500;

export function pinnedStep({ route, output, error }: { route?: unknown; output?: unknown; error?: unknown }): JsonMap {
  return withKey(
    { output: asFixed(error ?? output ?? null) },
    "route",
    route === "next" ? undefined : (route ?? undefined),
  );
}

const BLANKS: JsonMap = { string: "", number: 0, boolean: false, array: [] };

/** Something to fill in, where the checker knows what a node gives. */
export function blankOf(shape: Shape | undefined): unknown {
  const kind = kindOf({ shape });
  return shape && kind === "object" ? mapValues(shape.keys, blankOf) : (BLANKS[kind] ?? null);
}

/** Sets or removes a node's pin, and tells whether it did. */
export function usePinning(id: string) {
  const { editor } = useSession();
  return (pin: JsonMap | undefined): boolean => {
    const fits = JSON.stringify(pin ?? null).length <= LARGEST_PIN;
    if (fits) setPin(editor, id, pin);
    else
      toast.error("This output is too large to pin", { description: "A pin holds at most 1 MB. Edit it down first." });
    return fits;
  };
}

interface Props {
  node: DocumentNode;
  step: JsonMap;
  onSave: (step: JsonMap) => void;
  onCancel: () => void;
}

export function PinEditor({ node, step, onSave, onCancel }: Props) {
  const document = useDraft((draft) => draft.document);
  const { main, optional } = routesOf(document, node, useDraftCatalogue());
  const [edited, setEdited] = useState(step);
  const [mode] = useState(() =>
    JSON.stringify(step).length > LARGEST_AS_FORM ? ("json" as const) : ("fields" as const),
  );
  const field = (key: string) => ({
    value: edited[key],
    onChange: (value: unknown) => setEdited(withKey(edited, key, value)),
  });
  return (
    <form
      className="pin-editor"
      onSubmit={(event) => {
        event.preventDefault();
        onSave(edited);
      }}
    >
      <div className="panel-body stack">
        <Field label="Pinned output" schema={{ "x-value": true, "x-mode": mode }} {...field("output")} />
        <Field label="Route" schema={{ enum: [...main, ...optional], default: main[0] }} {...field("route")} />
      </div>
      <footer className="panel-footer row">
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" look="primary" icon={Pin}>
          Save and pin
        </Button>
      </footer>
    </form>
  );
}
