import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Ellipsis, Pencil, Pin, Radio, RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { Link, useLocation } from "wouter";
import { useHasRole } from "../../account/roles";
import { body, client } from "../../api/client";
import type { Run } from "../../api/types";
import { hasEnded } from "../../runs/status";
import SaveAsTest from "../../testing/SaveAsTest";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Menu, MenuItem } from "../../ui/Menu";
import { count } from "../../ui/text";
import { useFamily } from "../names";
import { ofRun } from "../queries";
import { ForkDialog } from "./ForkDialog";
import { SignalDialog } from "./SignalDialog";

export function RunActions({ run }: { run: Run }) {
  const hasRole = useHasRole();
  const [dialog, open] = useState<"retry" | "signal" | "pins" | "delete">();
  const onClose = () => open(undefined);
  const listeners = useFamily()
    .everyNode()
    .filter(({ signal }) => typeof signal === "string");
  const isWalk = run.kind === "playbook";
  // A walk is the walker's doing, so it has nothing to retry, signal or pin.
  const [mayEdit, isOver] = [hasRole("editor") && !isWalk, hasEnded(run.status)];
  const mayDelete = isOver && hasRole("deployer");
  return (
    <>
      {mayEdit && isOver && run.status !== "completed" && (
        <Button look="primary" icon={RotateCcw} onClick={() => open("retry")}>
          Retry
        </Button>
      )}
      {mayEdit && !isOver && listeners.length > 0 && (
        <Button icon={Radio} onClick={() => open("signal")}>
          Send a signal
        </Button>
      )}
      {!isWalk && <SaveAsTest run={run} />}
      <Link className="button" href={`/workflows/${run.workflow}`}>
        <Pencil /> Open in editor
      </Link>
      {(mayEdit || mayDelete) && (
        <Menu trigger={<Button icon={Ellipsis} aria-label="More actions" />}>
          {mayEdit && (
            <MenuItem icon={Pin} onSelect={() => open("pins")}>
              Pin its outputs in the editor
            </MenuItem>
          )}
          {mayDelete && (
            <MenuItem icon={Trash2} danger onSelect={() => open("delete")}>
              Delete run
            </MenuItem>
          )}
        </Menu>
      )}
      {dialog === "retry" && <ForkDialog run={run} onClose={onClose} />}
      {dialog === "signal" && <SignalDialog run={run.id} listeners={listeners} onClose={onClose} />}
      {dialog === "pins" && <PinsDialog run={run.id} onClose={onClose} />}
      {dialog === "delete" && <DeleteDialog run={run.id} onClose={onClose} />}
    </>
  );
}

interface DialogProps {
  run: string;
  onClose: () => void;
}

function PinsDialog({ run, onClose }: DialogProps) {
  const [, navigate] = useLocation();
  const pin = useMutation({
    async mutationFn() {
      const pinned = await body(client.POST("/api/v1/runs/{run_id}/pins", { params: ofRun(run), body: {} }));
      if (pinned.nodes.length > 0) return pinned;
      throw new Error("Nothing to pin: no node of the draft got a result from outside or from a person in this run.");
    },
    onSuccess({ workflow, nodes }) {
      toast.success(`Pinned the output of ${count(nodes.length, "node")}`);
      navigate(`/workflows/${workflow}`);
    },
  });
  return (
    <FormDialog
      title="Pin this run's outputs?"
      description="Test runs of the draft will then use what models, tools and people gave in this run, without asking them again. Pins that those nodes have now are replaced."
      verb="Pin and open the editor"
      action={pin}
      onClose={onClose}
    />
  );
}

function DeleteDialog({ run, onClose }: DialogProps) {
  const [[, navigate], queries] = [useLocation(), useQueryClient()];
  const remove = useMutation({
    mutationFn: () => client.DELETE("/api/v1/runs/{run_id}", { params: ofRun(run) }),
    onSuccess() {
      queries.removeQueries({ queryKey: ["runs"] });
      toast.success("Deleted the run");
      navigate("/runs", { replace: true });
    },
  });
  return (
    <FormDialog
      title="Delete this run?"
      description="Its steps and data go for good. What it did stays done, and the record of who decided what is kept."
      verb="Delete run"
      look="danger"
      action={remove}
      onClose={onClose}
    />
  );
}
