import { useMutation } from "@tanstack/react-query";
import { Square, X } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { useMayEdit } from "../api/catalogue";
import { client } from "../api/client";
import { useRunRequests } from "../inbox/RunRequests";
import { Button, IconButton } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { RunStatusBadge } from "./RunStatusBadge";
import { hasEnded } from "./status";
import { useWatch, useWhole } from "./watch";

interface Props {
  run: string;
  /** A real run is cancelled only after a second look. */
  isReal?: boolean;
  /** Given while the run's panel is out of sight. */
  onShow?: () => void;
  onDismiss?: () => void;
}

/** The state of the run on the canvas, always in view. */
export function RunBar({ run, isReal, onShow, onDismiss }: Props) {
  const status = useWhole((whole) => whole.status) ?? "queued";
  const stopping = useWhole((whole) => whole.stopping);
  const connected = useWatch((watch) => watch.connected);
  const asking = useRunRequests(run).data?.some(({ kind }) => kind !== "notice");
  const mayCancel = useMayEdit() && !hasEnded(status);
  const [confirming, setConfirming] = useState(false);
  const cancel = useMutation({
    mutationFn: () => client.POST("/api/v1/runs/{run_id}/cancel", { params: { path: { run_id: run } } }),
    onSuccess: () => setConfirming(false),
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
        <Button
          small
          look="quiet"
          icon={Square}
          busy={cancel.isPending || stopping}
          onClick={() => (isReal ? setConfirming(true) : cancel.mutate())}
        >
          Cancel run
        </Button>
      )}
      {confirming && (
        <FormDialog
          title="Cancel this run?"
          description="Nothing more starts, and its open requests are withdrawn. What it did stays done."
          verb="Cancel the run"
          refusal="Let it go on"
          look="danger"
          action={cancel}
          onClose={() => setConfirming(false)}
        />
      )}
      {onDismiss && <IconButton small label="Stop watching" icon={X} onClick={onDismiss} />}
    </div>
  );
}
