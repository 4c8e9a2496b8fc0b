import { Check, KeyRound, RotateCw } from "lucide-react";
import { useStore } from "zustand";
import type { Problem } from "../api/types";
import { focusCanvas } from "../canvas/viewport";
import { complain } from "../home/actions";
import { spending } from "../runs/figures";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { count } from "../ui/text";
import { DiffEntries } from "../versions/diff/DiffEntries";
import type { Entry } from "../versions/diff/entries";
import type { Assistant, Proposal } from "./assistant";
import type { Review } from "./review";

const MOST_PROBLEMS = 4;

interface Props {
  assistant: Assistant;
  proposal: Proposal;
  review: Review;
  entries: Entry[];
  selected: string | undefined;
  select: (ids: string[]) => void;
}

/** The button goes away, and work goes on from the draft's canvas once that is back. */
const deciding = (decide: () => void) => () => {
  decide();
  requestAnimationFrame(focusCanvas);
};

export function ProposalCard({ assistant, proposal, review: { standing, comparison }, ...list }: Props) {
  const { usage, purpose = "" } = useStore(assistant.store);
  return (
    <section className="proposal stack" aria-label="Proposal">
      <header className="row">
        <h3 className="grow">{count(list.entries.length, "change")}</h3>
        <span className="caption">{spending(usage)}</span>
      </header>
      <DiffEntries comparison={comparison} {...list} />
      {proposal.permits.length > 0 && (
        <Notice icon={KeyRound}>
          <p className="prose">
            Newly permitted: <strong>{proposal.permits.join(", ")}</strong>
          </p>
        </Notice>
      )}
      {standing !== "conflict" && <Remaining problems={proposal.problems} />}
      {standing === "merged" && <Notice>The draft has changed since. Accepting keeps those changes too.</Notice>}
      {standing === "conflict" && (
        <Notice tone="warning">The same parts of the draft have changed since, so this no longer fits.</Notice>
      )}
      <footer className="row">
        <Button onClick={deciding(assistant.reject)}>Reject</Button>
        {standing === "conflict" ? (
          <Button
            look="primary"
            icon={RotateCw}
            onClick={() => void assistant.send(purpose).catch(complain("Not sent"))}
          >
            Ask again
          </Button>
        ) : (
          <Button look="primary" icon={Check} onClick={deciding(assistant.accept)}>
            Accept
          </Button>
        )}
      </footer>
    </section>
  );
}

function Remaining({ problems }: { problems: Problem[] }) {
  const errors = problems.filter(({ severity }) => severity === "error");
  const worst = errors.length > 0 ? errors : problems;
  if (worst.length === 0) return <Notice tone="success">The checker finds no problems.</Notice>;
  return (
    <Notice tone={errors.length > 0 ? "danger" : "warning"}>
      <strong>{count(worst.length, errors.length > 0 ? "error" : "warning")} left</strong>
      <ul className="stack tight">
        {worst.slice(0, MOST_PROBLEMS).map(({ message }, index) => (
          <li key={index} className="prose">
            {message}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
