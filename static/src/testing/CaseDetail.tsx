import { CheckCheck, FilePen, Trash2 } from "lucide-react";
import { useMemo } from "react";
import { Button, IconButton } from "../ui/Button";
import { Fold } from "../ui/Fold";
import { Notice } from "../ui/Notice";
import { count } from "../ui/text";
import { marked, textsOf } from "../versions/diff/marking";
import { checksOf, type Check } from "./checks";
import type { Case, Result } from "./queries";
import { expectingActual } from "./sources";
import type { Begin } from "./TaskDialog";
import { Verdict } from "./Verdict";

interface Props {
  stored: Case;
  result: Result | undefined;
  labels: Map<string, string>;
  /** From when it was made of a run. */
  notes: string[];
  begin: Begin;
}

export function CaseDetail({ stored, result, labels, notes, begin }: Props) {
  const checks = useMemo(
    () => (result?.actual ? checksOf(result.expected, result.actual, labels) : []),
    [result, labels],
  );
  const differs = checks.some(({ fails }) => fails);
  const edit = (source: string) => begin?.({ kind: "edit", stored, source });
  const error = result?.actual?.error;
  // The table says the rest better than the sentences do.
  const failures = (differs ? error && [`The run failed: ${error.message}`] : result?.failures) ?? [];
  return (
    <>
      <header className="row">
        <Verdict fails={result && result.failures.length > 0} />
        <h2 className="grow truncate">{stored.name}</h2>
        {begin && (
          <>
            {differs && (
              <Button small icon={CheckCheck} onClick={() => edit(expectingActual(stored.source, checks))}>
                Expect this result…
              </Button>
            )}
            <Button small icon={FilePen} onClick={() => edit(stored.source)}>
              Edit
            </Button>
            <IconButton small label="Delete case" icon={Trash2} onClick={() => begin({ kind: "delete", stored })} />
          </>
        )}
      </header>
      <Remarks tone="warning" lines={notes} />
      <Remarks tone="danger" lines={failures} />
      {checks.length > 0 && <Checks checks={checks} />}
      <Fold summary="The case as YAML" startOpen={!begin}>
        <pre className="field-value prose">{stored.source}</pre>
      </Fold>
    </>
  );
}

const Remarks = ({ tone, lines }: { tone: "warning" | "danger"; lines: string[] }) =>
  lines.length > 0 && (
    <Notice tone={tone}>
      {lines.map((line, index) => (
        <p key={index}>{line}</p>
      ))}
    </Notice>
  );

/** A case made from a run counts the visits to every node, so those that agree share one row. */
function Checks({ checks }: { checks: Check[] }) {
  const agreeing = checks.filter(({ path, fails }) => path[0] === "visits" && !fails);
  const others = checks.filter((check) => !agreeing.includes(check));
  return (
    <table className="tests-table tests-checks" aria-label="Expected and actual">
      <thead>
        <tr>
          <th>Check</th>
          <th>Expected</th>
          <th>Actual</th>
        </tr>
      </thead>
      <tbody>
        {others
          .toSorted((a, b) => Number(b.fails) - Number(a.fails))
          .map((check) => (
            <Row key={check.path.join()} {...check} />
          ))}
        {agreeing.length > 0 && (
          <tr>
            <Title title={others.some(({ path }) => path[0] === "visits") ? "Other visits" : "Visits"} fails={false} />
            <td colSpan={2} className="faint">
              As expected for {count(agreeing.length, "node")}
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

function Row({ title, expected, actual, fails }: Check) {
  const isChecked = expected !== undefined;
  const texts = textsOf(isChecked ? expected : actual, actual, true);
  const [left, right] = fails ? marked(texts) : texts;
  return (
    <tr>
      <Title title={title} fails={isChecked ? fails : undefined} />
      <td>
        {isChecked ? (
          <pre className="field-value prose" data-tone={fails ? "success" : undefined}>
            {left}
          </pre>
        ) : (
          <span className="faint">Not checked</span>
        )}
      </td>
      <td>
        <pre className="field-value prose" data-tone={fails ? "danger" : undefined}>
          {right}
        </pre>
      </td>
    </tr>
  );
}

const Title = ({ title, fails }: { title: string; fails: boolean | undefined }) => (
  <th scope="row">
    <span className="tests-name">
      <Verdict fails={fails} />
      {title}
    </span>
  </th>
);
