import { useMutation } from "@tanstack/react-query";
import { Square, X } from "lucide-react";
import { toast } from "sonner";
import { useMayEdit } from "../api/catalogue";
import { client } from "../api/client";
import { useRunRequests } from "../inbox/RunRequests";
import { Button, IconButton } from "../ui/Button";
import { RunStatusBadge } from "./RunStatusBadge";
import { hasEnded } from "./status";
import { useWatch, useWhole } from "./watch";

interface Props {
  run: string;
  /** Given while the run's panel is out of sight. */
  onShow?: () => void;
  onDismiss?: () => void;
}

/** The state of the run on the canvas, always in view. */
export function RunBar({ run, onShow, onDismiss }: Props) {
  const status = useWhole((whole) => whole.status) ?? "queued";
  const stopping = useWhole((whole) => whole.stopping);
  const connected = useWatch((watch) => watch.connected);
  const asking = useRunRequests(run).data?.some(({ kind }) => kind !== "notice");
  const mayCancel = useMayEdit() && !hasEnded(status);
  const cancel = useMutation({
    mutationFn: () => client.POST("/api/v1/runs/{run_id}/cancel", { params: { path: { run_id: run } } }),
    onError: (error) => toast.error(error.message),
  });
  return (
    <div className="floating run-bar" role="group" aria-label="Run status">
      <span className="row" role="status">
        <RunStatusBadge status={status} />
        {!connected && <span className="faint">Reconnecting…</span>}
      </span>
      {onShow && (
        <Button small look={asking ? "primary" : "quiet"} onClick={onShow}>
          {asking ? "Answer" : "Show run"}
        </Button>
      )}
      {mayCancel && (
        <Button small look="quiet" icon={Square} busy={cancel.isPending || stopping} onClick={() => cancel.mutate()}>
          Cancel run
        </Button>
      )}
      {onDismiss && <IconButton small label="Stop watching" icon={X} onClick={onDismiss} />}
    </div>
  );
}
