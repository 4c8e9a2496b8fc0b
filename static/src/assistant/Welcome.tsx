import { Sparkles } from "lucide-react";
import { Link } from "wouter";
import { nodesOf } from "../document/model";
import { useDraft, WHY_IT_FAILED } from "../editor/session";
import { useTrace } from "../runs/watch";
import { ConnectModelLink } from "../setup/ConnectModel";
import { Empty } from "../ui/States";

const FIRST_WORKFLOWS = [
  "Sort a support message as urgent or routine, and escalate the urgent ones",
  "Draft a reply to a customer, and have a person approve it",
  "Summarize each text in a list",
];

export function Welcome({ onAsk }: { onAsk: (text: string) => void }) {
  const isEmpty = useDraft(({ document }) => nodesOf(document).length === 0);
  const hasProblems = useDraft(({ saved }) => saved.problems.length > 0);
  const hasFailed = useTrace(({ status }) => status === "failed");
  const forThisOne = [
    ...(hasFailed ? [WHY_IT_FAILED] : []),
    ...(hasProblems ? ["Fix the problems in this workflow"] : []),
    "Explain what this workflow does",
    "Handle the steps that can fail",
  ];
  return (
    <>
      <Empty icon={Sparkles} title={isEmpty ? "Describe a workflow" : "Describe a change"}>
        You see it on the canvas before anything is saved. The model is sent this draft, the tools that fit, and a run
        if you ask about one.
      </Empty>
      <div className="assistant-ideas stack tight" role="group" aria-label="Suggestions">
        {(isEmpty ? FIRST_WORKFLOWS : forThisOne).map((idea) => (
          <button key={idea} type="button" onClick={() => onAsk(idea)}>
            {idea}
          </button>
        ))}
      </div>
    </>
  );
}

export function NoModel() {
  return (
    <Empty icon={Sparkles} title="The assistant needs a model">
      With one, it builds workflows from a description and explains failed runs. <ConnectModelLink />
      <span className="assistant-otherwise">
        Without one, start from{" "}
        <Link className="link" href="/?tab=recipes">
          a recipe
        </Link>{" "}
        or{" "}
        <Link className="link" href="/?tab=tools">
          a tool
        </Link>
        .
      </span>
    </Empty>
  );
}
