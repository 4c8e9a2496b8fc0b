import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../api/client";
import { FormDialog } from "../ui/Dialog";
import { Failure, Notice } from "../ui/Notice";
import { count } from "../ui/text";
import { TextField } from "../ui/TextField";
import type { Periods } from "./types";

const MOST_DAYS = 36_500;
const DAYS = { type: "number", min: 1, max: MOST_DAYS, step: 1 };

const isPeriod = (days: number | null) => days === null || (Number.isInteger(days) && days >= 1 && days <= MOST_DAYS);

export function RetentionDialog({ now, onClose }: { now: Periods; onClose: () => void }) {
  const [runs, setRuns] = useState(`${now.runDays ?? ""}`);
  const [tests, setTests] = useState(`${now.testRunDays ?? ""}`);
  const periods = { runDays: runs ? Number(runs) : null, testRunDays: tests ? Number(tests) : null };
  const isValid = Object.values(periods).every(isPeriod);
  const preview = useQuery({
    queryKey: ["retention-preview", periods],
    queryFn: () => body(client.GET("/api/v1/retention/preview", { params: { query: periods } })),
    enabled: isValid,
    gcTime: 0,
  });
  const queries = useQueryClient();
  const saving = useMutation({
    mutationFn: () => body(client.PUT("/api/v1/retention", { body: periods })),
    onSuccess(saved) {
      queries.setQueryData(["retention"], saved);
      onClose();
    },
  });
  const doomed = preview.data?.runs ?? 0;
  return (
    <FormDialog
      title="Retention"
      description="A run is deleted with its steps and files. Runs that are under way or waiting always stay, and so does the history of who decided what."
      verb={doomed ? `Save and delete ${count(doomed, "run")}` : "Save"}
      look={doomed ? "danger" : "primary"}
      // Nobody saves before they have been told what it deletes.
      action={{ ...saving, isPending: saving.isPending || preview.isLoading }}
      onClose={onClose}
    >
      <TextField label="Days to keep runs" placeholder="For good" value={runs} onChange={setRuns} {...DAYS} />
      <TextField
        label="Days to keep test runs"
        placeholder="As other runs"
        value={tests}
        onChange={setTests}
        {...DAYS}
      />
      {preview.error ? (
        <Failure error={preview.error} />
      ) : (
        <Notice tone={doomed ? "warning" : "neutral"}>
          <span role="status">
            {isValid ? consequence(preview.data?.runs) : "Give a whole number of days, 1 or more."}
          </span>
        </Notice>
      )}
    </FormDialog>
  );
}

function consequence(runs: number | undefined): string {
  if (runs === undefined) return "Counting…";
  return runs ? `This deletes ${count(runs, "run")} now, and cannot be undone.` : "This deletes no run now.";
}
