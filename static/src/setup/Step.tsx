import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import { Failure, Notice } from "../ui/Notice";
import type { Diagnosis } from "./providers";

interface Props {
  verb: string;
  trial: UseMutationResult<Diagnosis, Error, void>;
  onBack: () => void;
  /** Follows what the trial found wrong. */
  wayOut?: ReactNode;
  children: ReactNode;
}

/** A form that ends in a trial of the provider, and shows what that found wrong. */
export function Step({ verb, trial, onBack, wayOut, children }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through a portal, and the run dialog's form may be above.
        event.stopPropagation();
        trial.mutate();
      }}
    >
      <div className="dialog-body stack">
        {trial.error && <Failure error={trial.error} />}
        {trial.data?.problem && (
          <Notice tone="danger">
            {trial.data.message} {wayOut}
          </Notice>
        )}
        {children}
      </div>
      <footer className="row">
        <Button disabled={trial.isPending} onClick={onBack}>
          Back
        </Button>
        <Button type="submit" look="primary" busy={trial.isPending}>
          {verb}
        </Button>
      </footer>
    </form>
  );
}
