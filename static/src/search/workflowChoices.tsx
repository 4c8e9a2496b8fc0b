import { useSummaries, useWorkflows, type WorkflowQuery } from "../api/callables";
import { FindButton } from "./FindButton";

/** For a list to choose a workflow from: the first page and the chosen one, and a button if there are more. */
export function useWorkflowChoices(
  chosen: string | undefined,
  onPick: (name: string) => void,
  query: WorkflowQuery = {},
) {
  const first = useWorkflows(query);
  const isMissing = first.data?.every(({ name }) => name !== chosen);
  const extra = useSummaries(chosen && isMissing ? [chosen] : []).get(chosen ?? "");
  const workflows = [...(first.data ?? []), ...(extra && isMissing ? [extra] : [])];
  return {
    first,
    workflows,
    choices: workflows.map(({ name, title }) => [name, title || name] as const),
    finder: first.hasNextPage && <FindButton among={{ workflows: query }} onPick={onPick} />,
  };
}
