import { CircleAlert, CircleCheck, ListChecks, TriangleAlert } from "lucide-react";
import type { Problem } from "../api/types";
import { Empty } from "../ui/States";
import { Panel } from "./Panel";

export function ProblemNotice({ problem, where, onClick }: { problem: Problem; where?: string; onClick?: () => void }) {
  const Tag = onClick ? "button" : "div";
  const isError = problem.severity === "error";
  return (
    <Tag className="notice problem" data-tone={isError ? "danger" : "warning"} onClick={onClick}>
      {isError ? <CircleAlert /> : <TriangleAlert />}
      <span className="field grow">
        {where && <strong>{where}</strong>}
        <span>{problem.message}</span>
        <span className="field-hint">{problem.fix}</span>
      </span>
    </Tag>
  );
}

interface Props {
  problems: Problem[];
  labels: ReadonlyMap<string, string>;
  onOpen: (problem: Problem) => void;
  onClose: () => void;
}

export function ProblemsPanel({ problems, labels, onOpen, onClose }: Props) {
  const errorsFirst = problems.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return (
    <Panel
      icon={<ListChecks />}
      title="Problems"
      subtitle="Errors stop a run from starting. Warnings do not."
      onClose={onClose}
    >
      {problems.length === 0 && (
        <Empty icon={CircleCheck} title="No problems">
          The workflow is checked again each time it is saved.
        </Empty>
      )}
      <div className="stack tight">
        {errorsFirst.map((problem, index) => (
          <ProblemNotice
            key={index}
            problem={problem}
            where={problem.node ? (labels.get(problem.node) ?? problem.node) : "Workflow"}
            onClick={() => onOpen(problem)}
          />
        ))}
      </div>
    </Panel>
  );
}
