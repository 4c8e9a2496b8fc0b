import { Link } from "wouter";
import { RunStatusBadge } from "../runs/RunStatusBadge";
import { Notice } from "../ui/Notice";
import { testsLink } from "./link";
import type { Result, Results } from "./queries";
import { Verdict } from "./Verdict";

const LONGEST = 400;
const MOST_NAMED = 12;

interface Props {
  workflow: string;
  results: Results;
  labels: Map<string, string>;
}

/** Every input beside what came of it, failures first. */
export function AllCases({ workflow, results: { results, coverage }, labels }: Props) {
  const missed = Object.keys(coverage).flatMap((id) => (coverage[id] ? [] : [labels.get(id) ?? id]));
  const passes = ({ failures }: Result) => Number(failures.length === 0);
  return (
    <>
      {missed.length > 0 && (
        <Notice tone="warning">
          No case reaches {missed.slice(0, MOST_NAMED).join(", ")}
          {missed.length > MOST_NAMED && ` or ${missed.length - MOST_NAMED} more`}.
        </Notice>
      )}
      <table className="tests-table" aria-label="All cases">
        <thead>
          <tr>
            <th>Case</th>
            <th>Input</th>
            <th className="tests-ending">Ending</th>
            <th>Output</th>
          </tr>
        </thead>
        <tbody>
          {results
            .toSorted((a, b) => passes(a) - passes(b))
            .map((result) => (
              <Row key={result.id} workflow={workflow} result={result} />
            ))}
        </tbody>
      </table>
    </>
  );
}

function Row({ workflow, result: { name, failures, input, actual } }: { workflow: string; result: Result }) {
  return (
    <tr>
      <th scope="row">
        <Link replace className="tests-name" href={testsLink(workflow, name)}>
          <Verdict fails={failures.length > 0} />
          {name}
        </Link>
        {failures[0] && <p className="field-error tests-brief">{failures[0]}</p>}
      </th>
      <td>
        <Brief value={input} />
      </td>
      <td>
        {actual && <RunStatusBadge status={actual.status} />} {actual?.error?.code ?? actual?.outcome}
      </td>
      <td>{actual?.status === "completed" && <Brief value={actual.output} />}</td>
    </tr>
  );
}

const Brief = ({ value }: { value: unknown }) => (
  <code className="tests-brief">{JSON.stringify(value, null, 1).slice(0, LONGEST).replace(/\n */g, " ")}</code>
);
