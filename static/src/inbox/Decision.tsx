import { Check, Pencil, Undo2, X } from "lucide-react";
import { useState, type MouseEvent } from "react";
import { useMe } from "../api/catalogue";
import type { Request } from "../api/types";
import type { JsonMap } from "../document/model";
import { Form } from "../forms/Form";
import { mapValues, readSchema } from "../forms/schema";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { AnswerForm, CommentBox } from "./AnswerForm";
import { Call } from "./Call";
import { useAnswer } from "./useAnswer";

/** Approve or decline, with the arguments as they are or as edited. */
export function Decision({ request }: { request: Request }) {
  const { send, error, stateOf } = useAnswer(request);
  const hasApproved = request.approvals.includes(useMe().data?.username ?? "");
  const [edited, setEdited] = useState<{ value: unknown }>();
  const [text, setText] = useState("");
  const comment = text.trim() || undefined;
  const isInexact = hasLongNumber(request.arguments);

  // Not submit buttons, or Enter in one of the arguments would approve.
  function decide(decision: "approve" | "decline", { detail, currentTarget }: MouseEvent<HTMLButtonElement>) {
    if (detail > 1) return; // The second half of a double click may have landed on the next request.
    if (decision === "decline") send({ decision, comment });
    else if (currentTarget.form?.reportValidity())
      send({ decision, comment, revision: request.revision, arguments: edited && ((edited.value ?? {}) as JsonMap) });
  }

  const buttons = (
    <>
      <Button icon={X} data-focus-key="d" {...stateOf("decline")} onClick={(event) => decide("decline", event)}>
        Decline
      </Button>
      {(!hasApproved || edited) && (
        <Button
          look="primary"
          icon={Check}
          data-focus-key="a"
          {...stateOf("approve")}
          onClick={(event) => decide("approve", event)}
        >
          Approve
        </Button>
      )}
    </>
  );
  const toggle = request.editable && !isInexact && (
    <Button
      small
      look="quiet"
      icon={edited ? Undo2 : Pencil}
      data-press-key={edited ? undefined : "e"}
      onClick={() => setEdited(edited ? undefined : { value: request.arguments ?? {} })}
    >
      {edited ? "Undo edits" : "Edit"}
    </Button>
  );
  const editor = edited && (
    <Form label="Arguments" schema={formOf(request)} value={edited.value} onChange={(value) => setEdited({ value })} />
  );
  return (
    <AnswerForm error={error} buttons={buttons}>
      {request.revision > 1 && <Notice tone="warning">These arguments were edited by {request.approvals[0]}.</Notice>}
      <Call tool={request.tool} value={request.arguments} action={toggle} editor={editor} />
      {isInexact && (
        <Notice tone="warning">
          A number here is too long for a browser, which rounds it. It is sent unchanged. To read or edit it, use{" "}
          <code>flowyard inbox</code>.
        </Notice>
      )}
      <Consequence request={request} isEditing={!!edited} />
      {hasApproved && <Notice tone="success">You have approved this. It is waiting for the others.</Notice>}
      <CommentBox text={text} onChange={setText} />
    </AnswerForm>
  );
}

function Consequence({ request: { kind, tool, approvals }, isEditing }: { request: Request; isEditing: boolean }) {
  const lines = [
    kind === "budget" && "Approving lets the run spend the same again. Declining fails the step that needs it.",
    kind === "consent" && "Approving sends this call once, exactly as shown. Declining sends nothing.",
    kind === "approval" && tool && "Approving allows one call of this tool, exactly as shown.",
    isEditing && approvals.length > 0 && "An edit cancels the approvals given so far.",
  ].filter(Boolean);
  return lines.length > 0 && <p className="field-hint">{lines.join(" ")}</p>;
}

/** Where no tool describes the arguments, each plain one gets a field of the type that it has. */
function formOf({ schema, arguments: given }: Request) {
  const properties = mapValues(given ?? {}, (value) => (typeof value === "object" ? {} : { type: typeof value }));
  return readSchema(schema ?? (Object.keys(properties).length > 0 ? { properties } : {}));
}

function hasLongNumber(value: unknown): boolean {
  if (typeof value === "object") return Object.values(value ?? {}).some(hasLongNumber);
  return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}
