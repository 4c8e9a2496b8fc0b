import { CheckCheck, Inbox as InboxIcon, SearchX, Users } from "lucide-react";
import { useState } from "react";
import { usePageTitle } from "../../shell/Page";
import { Button } from "../../ui/Button";
import { Empty, MorePages, Unloaded } from "../../ui/States";
import { count } from "../../ui/text";
import { useCounts } from "../queries";
import { OnAnswered } from "../useAnswer";
import { NO_FILTERS, useAddress, useRequests } from "./address";
import { BulkBar } from "./BulkBar";
import { Detail } from "./Detail";
import { useKeys } from "./keys";
import "./page.css";
import { Row } from "./Row";
import { Finder, Heading } from "./Toolbar";
import { useTriage } from "./triage";

export default function Inbox() {
  const waiting = useCounts().data?.mine;
  usePageTitle(waiting ? `Inbox (${waiting})` : "Inbox");
  const requests = useRequests(useAddress().filters);
  const listed = requests.data ?? [];
  const isSettled = !requests.isPlaceholderData && requests.isFetchedAfterMount;
  const { shown, isWide, following, show, move, leave, onAnswered } = useTriage(listed, isSettled);
  const [checked, setChecked] = useState<ReadonlySet<string>>(new Set());
  const answerable = listed.filter(({ canAnswer }) => canAnswer);

  function toggle(id: string) {
    const next = new Set(checked);
    if (!next.delete(id)) next.add(id);
    setChecked(next);
  }

  useKeys({
    j() {
      if (shown === listed.at(-1)?.id && requests.hasNextPage) void requests.fetchNextPage();
      move(1);
    },
    k: () => move(-1),
    x: () => toggle(shown),
    Escape: () => setChecked(new Set()),
  });

  return (
    <div className="inbox" data-showing={shown ? "request" : "list"}>
      <Heading />
      <section className="inbox-list" aria-label="Requests">
        <Finder />
        <BulkBar among={answerable} checked={checked} onCheck={setChecked} onAnswered={leave} />
        <div className="inbox-rows">
          {!requests.data && <Unloaded queries={[requests]} rows={4} />}
          {requests.data?.length === 0 && <Nothing />}
          <ul>
            {listed.map((request) => (
              <Row
                key={request.id}
                request={request}
                isShown={request.id === shown}
                isChecked={checked.has(request.id)}
                onShow={() => show(request.id)}
                onCheck={() => toggle(request.id)}
              />
            ))}
          </ul>
          <MorePages of={requests} />
        </div>
      </section>
      {shown && (
        <OnAnswered value={onAnswered}>
          <Detail
            key={shown}
            id={shown}
            listed={listed.find(({ id }) => id === shown)}
            onBack={isWide ? undefined : () => show("")}
            onNext={following ? () => show(following) : undefined}
          />
        </OnAnswered>
      )}
    </div>
  );
}

function Nothing() {
  const { filters, change } = useAddress();
  const others = useCounts().data?.all ?? 0;
  if (filters.q || filters.kind || filters.workflow || filters.due) {
    const clear = <Button onClick={() => change(NO_FILTERS)}>Clear the search</Button>;
    return (
      <Empty icon={SearchX} title="No request matches" action={clear}>
        Try fewer words, or another view.
      </Empty>
    );
  }
  if (filters.view === "done") {
    return (
      <Empty icon={InboxIcon} title="Nothing answered yet">
        Requests stay here after they are answered, with who decided what.
      </Empty>
    );
  }
  const seeAll = others > 0 && (
    <Button onClick={() => change({ view: "all" })}>See {count(others, "open request")}</Button>
  );
  return filters.view === "groups" ? (
    <Empty icon={Users} title="Nothing for your groups" action={seeAll}>
      Requests that name one of your groups, or your role, appear here.
    </Empty>
  ) : (
    <Empty icon={CheckCheck} title="Nothing needs you" action={seeAll}>
      When a run asks a question or wants an approval, it appears here at once.
    </Empty>
  );
}
