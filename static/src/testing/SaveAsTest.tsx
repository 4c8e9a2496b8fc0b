import { useMutation } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { useHasRole } from "../account/roles";
import { body, client } from "../api/client";
import type { RunSummary } from "../api/types";
import { Button } from "../ui/Button";
import { testsLink } from "./link";
import type { SavedCase } from "./queries";

interface Props {
  run: Pick<RunSummary, "id" | "status">;
  small?: boolean;
  /** By default a toast gives the notes and leads to the case. */
  onSaved?: (saved: SavedCase) => unknown;
}

export const canBecomeTest = ({ status }: Props["run"]) => ["completed", "failed", "waiting"].includes(status);

export default function SaveAsTest({ run, small, onSaved }: Props) {
  const [, navigate] = useLocation();
  const hasRole = useHasRole();

  function announce({ workflow, name, notes }: SavedCase) {
    toast[notes.length > 0 ? "warning" : "success"](`Saved as the test “${name}”`, {
      description: notes.join(" "),
      action: { label: "Open", onClick: () => navigate(testsLink(workflow, name)) },
      duration: notes.length > 0 ? 30_000 : 10_000,
    });
  }

  const save = useMutation({
    mutationFn: () => body(client.POST("/api/v1/runs/{run_id}/test", { params: { path: { run_id: run.id } } })),
    onSuccess: onSaved ?? announce,
    onError: (error) => toast.error("Not saved as a test", { description: error.message }),
  });
  if (!hasRole("editor") || !canBecomeTest(run)) return null;
  return (
    <Button
      small={small}
      icon={FlaskConical}
      busy={save.isPending}
      onClick={({ detail }) => detail < 2 && save.mutate()}
    >
      Save as test
    </Button>
  );
}
