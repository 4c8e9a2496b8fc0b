import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../../api/client";
import { allPages } from "../../api/pages";
import type { Request } from "../../api/types";
import { FormDialog } from "../../ui/Dialog";
import { Unloaded } from "../../ui/States";
import { sentence } from "../../ui/text";
import { refreshRequests } from "../live";
import { ofRequest } from "../queries";

export function ReassignDialog({ request: { id }, onClose }: { request: Request; onClose: () => void }) {
  const queries = useQueryClient();
  const [assignees, setAssignees] = useState<string[]>([]);
  const [search, setSearch] = useState("");
  const [note, setNote] = useState("");
  const candidates = useQuery({
    queryKey: ["request-candidates", id],
    queryFn: () =>
      allPages((cursor) =>
        body(client.GET("/api/v1/inbox/{request_id}/candidates", { params: { ...ofRequest(id), query: { cursor } } })),
      ),
  });
  const reassigning = useMutation({
    mutationFn: () => {
      const wanted = { assignees, comment: note.trim() || undefined };
      return body(client.POST("/api/v1/inbox/{request_id}/reassign", { params: ofRequest(id), body: wanted }));
    },
    onSuccess: onClose,
    onSettled: () => refreshRequests(queries),
  });
  const found = candidates.data?.filter(
    ({ name }) => assignees.includes(name) || name.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const toggle = (name: string) =>
    setAssignees(assignees.includes(name) ? assignees.filter((each) => each !== name) : [...assignees, name]);
  return (
    <FormDialog
      title="Reassign"
      description="Only those who may answer this request are listed. With nobody chosen, it goes back to those it was first for."
      verb={assignees.length > 0 ? "Reassign" : "Hand back"}
      action={reassigning}
      onClose={onClose}
    >
      <input
        className="input"
        type="search"
        aria-label="Find a person or group"
        placeholder="Find a person or group"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      {!found && <Unloaded queries={[candidates]} rows={1} />}
      <div className="inbox-batch" role="group" aria-label="People and groups">
        {found?.map(({ name, kind }) => (
          <label key={`${kind} ${name}`} className="row">
            <input type="checkbox" checked={assignees.includes(name)} onChange={() => toggle(name)} />
            <span className="grow truncate">{name}</span>
            <span className="caption">{sentence(kind)}</span>
          </label>
        ))}
        {found?.length === 0 && <p className="faint">Nobody by that name may answer.</p>}
      </div>
      <textarea
        className="input"
        rows={1}
        aria-label="Note"
        placeholder="Say why (optional)"
        value={note}
        onChange={({ target }) => setNote(target.value)}
      />
    </FormDialog>
  );
}
