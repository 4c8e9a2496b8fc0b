import { CheckCheck, Inbox } from "lucide-react";
import { Link, useSearchParams } from "wouter";
import { useWorkflowTitles } from "../api/catalogue";
import { body, client } from "../api/client";
import { usePages } from "../api/pages";
import { Page } from "../shell/Page";
import { Segments } from "../ui/Segments";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { RequestCard } from "./RequestCard";

const EMPTY = {
  open: (
    <Empty icon={CheckCheck} title="Nothing needs you">
      When a run asks a question or wants an approval, it appears here at once.
    </Empty>
  ),
  done: (
    <Empty icon={Inbox} title="Nothing answered yet">
      Requests stay here after they are answered, with who decided what.
    </Empty>
  ),
};

export function InboxPage() {
  const [search, setSearch] = useSearchParams();
  const status = search.get("status") === "done" ? "done" : "open";
  const titleOf = useWorkflowTitles();
  const requests = usePages(["inbox", status], (cursor) =>
    body(client.GET("/api/v1/inbox", { params: { query: { status, cursor } } })),
  );
  const filter = (
    <Segments
      label="Requests"
      choices={{ open: "Open", done: "Done" }}
      value={status}
      onChange={(choice) => setSearch({ status: choice })}
    />
  );
  return (
    <Page title="Inbox" lead="Questions and approvals from your runs." narrow actions={filter}>
      {!requests.data && <Unloaded queries={[requests]} rows={3} />}
      {requests.data?.length === 0 && <div className="sheet">{EMPTY[status]}</div>}
      {requests.data?.map((request) => (
        <RequestCard
          key={request.id}
          request={request}
          origin={
            <Link className="request-origin truncate" href={`/runs/${request.run}`}>
              {titleOf(request.workflow)}
            </Link>
          }
        />
      ))}
      <MorePages of={requests} />
    </Page>
  );
}
