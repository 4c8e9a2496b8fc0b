import { Link } from "wouter";
import { ApiError } from "../api/client";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { count } from "../ui/text";
import { testsLink } from "./link";

interface Failed {
  name: string;
  failures: string[];
}

const MOST = 5;

export const failedTestsIn = (error: Error | null) =>
  error instanceof ApiError && error.code === "tests-failed" ? (error.document.tests as Failed[]) : undefined;

/** Publishing despite them has a button of its own, so that pressing Enter twice does not do it. */
export function FailedTests({
  workflow,
  tests,
  onDespite,
}: {
  workflow: string;
  tests: Failed[];
  onDespite: () => void;
}) {
  return (
    <Notice tone="danger">
      <div className="stack tight">
        <strong>Not published: {count(tests.length, "test")} failed.</strong>
        <ul className="stack tight" aria-label="Failed tests">
          {tests.slice(0, MOST).map(({ name, failures }) => (
            <li key={name}>
              <Link className="inline-link" href={testsLink(workflow, name)}>
                {name}
              </Link>
              <p className="truncate">
                <code title={failures.join("\n")}>{failures[0]}</code>
              </p>
            </li>
          ))}
          {tests.length > MOST && <li>And {tests.length - MOST} more.</li>}
        </ul>
        <p>If you publish despite them, the version&apos;s message will say so.</p>
        <div className="row">
          <Link className="button small" href={testsLink(workflow)}>
            Open the tests
          </Link>
          <Button small look="danger" onClick={onDespite}>
            Publish despite them
          </Button>
        </div>
      </div>
    </Notice>
  );
}
