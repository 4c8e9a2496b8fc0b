import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useHasRole } from "../account/roles";
import { body, client } from "../api/client";
import { Section } from "../shell/Section";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { Unloaded } from "../ui/States";
import { count } from "../ui/text";
import { RetentionDialog } from "./RetentionDialog";

const REFRESH_MS = 5000;

const kept = (days: number | null) => (days === null ? "Kept for good" : `Kept for ${count(days, "day")}`);

export function Retention() {
  const query = useQuery({
    queryKey: ["retention"],
    queryFn: () => body(client.GET("/api/v1/retention")),
    refetchInterval: REFRESH_MS,
  });
  const [isChanging, setChanging] = useState(false);
  const isAdmin = useHasRole()("admin");
  if (!query.data) return <Unloaded queries={[query]} rows={1} />;
  const { runDays, testRunDays, appliedAt, deleted } = query.data;
  const change = isAdmin && <Button onClick={() => setChanging(true)}>Change</Button>;
  return (
    <Section title="Retention" lead="How long this workspace keeps runs after they end." actions={change}>
      <ul className="operations-figures">
        <li>
          <strong>Runs</strong>
          <p>{kept(runDays)}</p>
        </li>
        <li>
          <strong>Test runs</strong>
          <p>{kept(testRunDays ?? runDays)}</p>
        </li>
        <li>
          <strong>Deleted so far</strong>
          <p>
            {count(deleted, "run")}
            {appliedAt && (
              <span className="faint">
                {" "}
                · checked <Ago at={appliedAt} />
              </span>
            )}
          </p>
        </li>
      </ul>
      {isChanging && <RetentionDialog now={{ runDays, testRunDays }} onClose={() => setChanging(false)} />}
    </Section>
  );
}
