import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../../api/client";
import { allPages } from "../../api/pages";
import type { components } from "../../api/schema";
import type { Request } from "../../api/types";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { Data } from "../../ui/Data";
import { Fold } from "../../ui/Fold";
import { Failure } from "../../ui/Notice";
import { refreshRequests } from "../live";
import { ofRequest } from "../queries";

type Entry = components["schemas"]["EntryOut"];

const DEEDS = {
  approve: "approved",
  decline: "declined",
  submit: "answered",
  retry: "sent the call again",
  done: "marked the call done",
  fail: "failed the step",
  expire: "Nobody answered in time",
  comment: "commented",
  remind: "sent a reminder",
};

function deedOf({ action, kind, assignees }: Entry): string {
  if (action === "reassign") return `handed it to ${assignees.join(", ") || "anyone who may approve"}`;
  return action === "submit" && kind === "notice" ? "dismissed it" : DEEDS[action];
}

export function Activity({ request: { id, canComment } }: { request: Request }) {
  const entries = useQuery({
    queryKey: ["inbox", "history", id],
    queryFn: () =>
      allPages((cursor) => body(client.GET("/api/v1/inbox/history", { params: { query: { request: id, cursor } } }))),
  }).data;
  if (!canComment && !entries?.length) return null;
  return (
    <section className="inbox-part sheet stack tight" aria-label="Activity">
      <h2>Activity</h2>
      <ol className="inbox-trail">
        {entries?.map((entry) => (
          <li key={entry.id}>
            <p className="inbox-line">
              <span className="prose">
                {entry.by && <strong>{entry.by} </strong>}
                {deedOf(entry)}
              </span>
              <Ago at={entry.at} />
            </p>
            {entry.comment && <p className="request-comment prose">{entry.comment}</p>}
            {entry.edited && (
              <Fold summary={<span className="caption">With edited arguments</span>}>
                <Data value={{ proposed: entry.proposed, decided: entry.arguments }} />
              </Fold>
            )}
          </li>
        ))}
      </ol>
      {canComment && <Composer id={id} />}
    </section>
  );
}

function Composer({ id }: { id: string }) {
  const queries = useQueryClient();
  const [text, setText] = useState("");
  const { mutate, isPending, error } = useMutation({
    mutationFn: () =>
      body(client.POST("/api/v1/inbox/{request_id}/comments", { params: ofRequest(id), body: { text } })),
    onSuccess: () => setText(""),
    onSettled: () => refreshRequests(queries),
  });
  return (
    <>
      <div className="inbox-composer row">
        <textarea
          className="input"
          rows={1}
          maxLength={10_000}
          aria-label="Write a comment"
          placeholder="Comment without answering"
          data-focus-key="c"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button busy={isPending} disabled={!text.trim()} onClick={() => mutate()}>
          Post
        </Button>
      </div>
      {error && <Failure error={error} />}
    </>
  );
}
