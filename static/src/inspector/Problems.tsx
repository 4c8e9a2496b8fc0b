import { useMutation } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, ListChecks, TriangleAlert, Wand } from "lucide-react";
import { toast } from "sonner";
import { useMayEdit } from "../api/catalogue";
import type { Problem } from "../api/types";
import { isPlaybook, labelsOf, nounOf } from "../document/model";
import { useAttention, useDraft, useSession } from "../editor/session";
import { Button } from "../ui/Button";
import { Empty } from "../ui/States";
import { sentence } from "../ui/text";
import { repair } from "./repair";
import { Panel } from "./Panel";

interface Props {
  problem: Problem;
  /** The node's name, in a list of several nodes' problems. */
  where?: string;
  /** Under its field, where the message need not say which node it is about. */
  inline?: boolean;
  /** That field only lacks a value. */
  isEmpty?: boolean;
  onOpen?: () => void;
}

export function ProblemNotice({ problem, where, inline, isEmpty, onOpen }: Props) {
  const { editor, attend } = useSession();
  const mayEdit = useMayEdit();
  const isPath = problem.nodes.length > 0;
  const isLit = useAttention(({ lit }) => isPath && String(lit) === String(problem.nodes));
  const mending = useMutation({
    mutationFn: (title: string) => repair(editor, problem, title),
    onSuccess: () => attend({ lit: [] }),
    onError: (error) => toast.error(error.message),
  });
  const select = isPath ? () => attend({ lit: isLit ? [] : problem.nodes }) : onOpen;
  const Tag = select ? "button" : "div";
  const repairs = mayEdit ? problem.repairs : [];
  const isError = problem.severity === "error";
  return (
    <div className="notice problem" data-tone={isError ? "danger" : "warning"} data-inline={inline} data-lit={isLit}>
      {isError ? <CircleAlert /> : <TriangleAlert />}
      <div className="stack tight grow">
        <Tag className="problem-text" aria-pressed={isPath ? isLit : undefined} onClick={select}>
          {where && <strong>{where}</strong>}
          <span>{isEmpty ? "This needs a value." : inline ? withoutPlace(problem) : problem.message}</span>
          {repairs.length === 0 && !isEmpty && <span className="field-hint">{problem.fix}</span>}
        </Tag>
        {repairs.length > 0 && (
          <div className="repairs">
            {repairs.map(({ title }, index) => (
              <Button key={title} small icon={index === 0 ? Wand : undefined} onClick={() => mending.mutate(title)}>
                <span className="truncate">{title}</span>
              </Button>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}

function withoutPlace({ message, node }: Problem): string {
  const place = `"${node}", `;
  const cause = message.startsWith("In ") ? message.slice(message.indexOf(place) + place.length) : message;
  return cause.charAt(0).toUpperCase() + cause.slice(1);
}

export function ProblemsPanel() {
  const { select, show } = useSession();
  const problems = useDraft(({ saved }) => saved.problems);
  const document = useDraft((draft) => draft.document);
  const labels = labelsOf(document);
  const errorsFirst = problems.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return (
    <Panel
      icon={<ListChecks />}
      title="Problems"
      subtitle={`Errors stop a ${isPlaybook(document) ? "walk" : "run"} from starting. Warnings do not.`}
      onClose={() => show(undefined)}
    >
      {problems.length === 0 && (
        <Empty icon={CircleCheck} title="No problems">
          The {nounOf(document)} is checked as you type.
        </Empty>
      )}
      <div className="stack tight">
        {errorsFirst.map((problem, index) => (
          <ProblemNotice
            key={index}
            problem={problem}
            where={problem.node ? (labels.get(problem.node) ?? problem.node) : sentence(nounOf(document))}
            onOpen={() => (problem.node && labels.has(problem.node) ? select(problem.node) : show("settings"))}
          />
        ))}
      </div>
    </Panel>
  );
}
