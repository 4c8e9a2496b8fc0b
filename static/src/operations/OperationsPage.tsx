import { useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleCheck } from "lucide-react";
import { body, client } from "../api/client";
import { Page } from "../shell/Page";
import { Badge, Failure, Notice } from "../ui/Notice";
import { Unloaded } from "../ui/States";
import "./operations.css";
import { OverdueTimers } from "./OverdueTimers";
import { Processes } from "./Processes";
import { Queue } from "./Queue";
import { Retention } from "./Retention";
import type { Operations } from "./types";

const REFRESH_MS = 3000;
const MODES = { embedded: "in one process, on SQLite", distributed: "on PostgreSQL and Redis" };

export default function OperationsPage() {
  const query = useQuery({
    queryKey: ["operations"],
    queryFn: () => body(client.GET("/api/v1/operations")),
    refetchInterval: REFRESH_MS,
  });
  const { data: operations, error } = query;
  const lead = operations ? `Flowyard ${operations.version}, ${MODES[operations.mode]}.` : "How the server is doing.";
  return (
    <Page title="Operations" lead={lead} beside={operations && !error && <Verdict operations={operations} />}>
      {!operations && <Unloaded queries={[query]} rows={4} />}
      {operations && (
        <>
          {error && <Failure error={error} />}
          <Troubles troubles={operations.troubles} />
          <Queue operations={operations} />
          <Processes operations={operations} />
          <OverdueTimers timers={operations.overdueTimers} />
          <Retention />
        </>
      )}
    </Page>
  );
}

function Verdict({ operations }: { operations: Operations }) {
  return operations.troubles.length === 0 ? (
    <Badge tone="success" icon={CircleCheck}>
      Healthy
    </Badge>
  ) : (
    <Badge tone="danger" icon={CircleAlert}>
      Needs attention
    </Badge>
  );
}

function Troubles({ troubles }: { troubles: Operations["troubles"] }) {
  const fixes = [...new Set(troubles.map(({ fix }) => fix))];
  return fixes.map((fix) => (
    <Notice key={fix} tone="danger">
      <strong>{troubles.flatMap((trouble) => (trouble.fix === fix ? trouble.message : [])).join(" ")}</strong>
      <p>{fix.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>
    </Notice>
  ));
}
