import { ListChecks } from "lucide-react";
import { Link } from "wouter";
import { testsLink } from "./link";
import type { Case, Results } from "./queries";
import { Verdict } from "./Verdict";

interface Props {
  workflow: string;
  cases: Case[];
  chosen: Case | undefined;
  results: Results | undefined;
}

const reveal = (link: HTMLElement | null) => link?.scrollIntoView({ block: "nearest" });

export function CaseList({ workflow, cases, chosen, results }: Props) {
  const failing = new Map(results?.results.map(({ id, failures }) => [id, failures.length > 0]));
  return (
    <nav className="tests-list" aria-label="Tests">
      <Link replace href={testsLink(workflow)} aria-current={chosen ? undefined : "true"}>
        <ListChecks />
        <strong className="grow">All cases</strong>
        <span>{cases.length}</span>
      </Link>
      <ul aria-label="Cases">
        {cases.map((each) => (
          <li key={each.id} ref={each === chosen ? reveal : undefined}>
            <Link replace href={testsLink(workflow, each.name)} aria-current={each === chosen ? "true" : undefined}>
              <Verdict fails={failing.get(each.id)} />
              <span className="grow">{each.name}</span>
            </Link>
          </li>
        ))}
      </ul>
    </nav>
  );
}
