import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { body, client } from "../../api/client";
import type { Request } from "../../api/types";
import { Button } from "../../ui/Button";
import { Dialog, FormDialog } from "../../ui/Dialog";
import { count } from "../../ui/text";
import { CommentBox } from "../AnswerForm";
import { refreshRequests } from "../live";
import { AT_THE_TOP } from "../useAnswer";
import { gistOf } from "./Row";

const ANSWERS_AT_ONCE = 100;
const DECIDED = ["approval", "consent", "budget"];
const CHOICES = [
  { decision: "submit", verb: "Dismiss", past: "Dismissed", kinds: ["notice"], key: undefined },
  { decision: "decline", verb: "Decline", past: "Declined", kinds: DECIDED, key: "d" },
  { decision: "approve", verb: "Approve", past: "Approved", kinds: DECIDED, key: "a" },
] as const;

/** The requests are those that the person saw when they chose, whatever the list does afterwards. */
interface Batch {
  choice: (typeof CHOICES)[number];
  requests: Request[];
  skipped: number;
}

interface Props {
  among: Request[];
  checked: ReadonlySet<string>;
  onCheck: (ids: ReadonlySet<string>) => void;
  onAnswered: (requests: Request[]) => void;
}

export function BulkBar({ among, checked, onCheck, onAnswered }: Props) {
  const [batch, setBatch] = useState<Batch>();
  const selected = among.filter(({ id }) => checked.has(id));
  const isAll = selected.length === among.length;

  function finish(answered: Request[]) {
    onCheck(new Set());
    onAnswered(answered);
  }

  return (
    <>
      {among.length > 0 && (
        <div className="inbox-bulk row" role="group" aria-label="Selected requests">
          <label className="row grow">
            <input
              type="checkbox"
              aria-label="Select all"
              checked={isAll}
              onChange={() => onCheck(new Set(isAll ? [] : among.map(({ id }) => id)))}
            />
            <span className="truncate">{selected.length > 0 ? `${selected.length} selected` : "Select all"}</span>
          </label>
          {CHOICES.map((choice) => {
            const requests = selected.filter(({ kind }) => choice.kinds.some((each) => each === kind));
            return (
              requests.length > 0 && (
                <Button
                  key={choice.verb}
                  small
                  look={choice.decision === "approve" ? "primary" : undefined}
                  data-press-key={choice.key}
                  onClick={() => setBatch({ choice, requests, skipped: selected.length - requests.length })}
                >
                  {choice.verb} {requests.length}
                </Button>
              )
            );
          })}
        </div>
      )}
      {batch && <BulkDialog {...batch} onAnswered={finish} onClose={() => setBatch(undefined)} />}
    </>
  );
}

async function answerAll({ choice: { decision }, requests }: Omit<Batch, "skipped">, comment: string | undefined) {
  const answers = requests.map(({ id, revision }) => ({ id, revision, decision, comment }));
  const results = [];
  while (answers.length > 0) {
    const some = { answers: answers.splice(0, ANSWERS_AT_ONCE) };
    results.push(...(await body(client.POST("/api/v1/inbox/answers", { body: some }))).results);
  }
  return results;
}

function BulkDialog(props: Batch & Pick<Props, "onAnswered"> & { onClose: () => void }) {
  const { choice, requests, skipped, onAnswered, onClose } = props;
  const queries = useQueryClient();
  const [text, setText] = useState("");
  const answering = useMutation({
    mutationFn: () => answerAll(props, text.trim() || undefined),
    onSuccess(results) {
      onAnswered(results.flatMap(({ request }) => request ?? []));
      if (results.some(({ code }) => code)) return;
      toast.success(`${choice.past} ${count(results.length, "request")}`, AT_THE_TOP);
      onClose();
    },
    onSettled: () => refreshRequests(queries),
  });
  const refusals = new Map(answering.data?.flatMap(({ id, detail }) => (detail ? [[id, detail]] : [])));
  const listed = (
    <ul className="inbox-batch" tabIndex={0} aria-label="Requests to answer">
      {requests
        .filter(({ id }) => refusals.size === 0 || refusals.has(id))
        .map((request) => (
          <li key={request.id} className="prose">
            <strong>{request.title}</strong>
            <p className="faint">{gistOf(request)}</p>
            {request.original?.[0] && <p className="field-error">A fork: the original run already sent a call here.</p>}
            <p className="field-error">{refusals.get(request.id)}</p>
          </li>
        ))}
    </ul>
  );
  if (refusals.size > 0) {
    const title = `${choice.past} ${requests.length - refusals.size} of ${requests.length}`;
    return (
      <Dialog title={title} description="Your answer changed nothing on these." onClose={onClose}>
        <div className="dialog-body">{listed}</div>
      </Dialog>
    );
  }
  const note = skipped > 0 ? ` ${count(skipped, "selected request")} of another kind will stay open.` : "";
  return (
    <FormDialog
      title={`${choice.verb} ${count(requests.length, "request")}?`}
      description={`Each is answered as it stands, with no edits.${note}`}
      verb={choice.verb}
      look={choice.decision === "decline" ? "danger" : "primary"}
      action={answering}
      onClose={onClose}
    >
      {listed}
      <CommentBox text={text} onChange={setText} />
    </FormDialog>
  );
}
