import { Pencil, Play } from "lucide-react";
import { useMemo, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { useHasRole } from "../account/roles";
import { useMe, useNodeTypes } from "../api/catalogue";
import type { Draft } from "../api/types";
import { labelsOf, titleOf } from "../document/model";
import { TopBar } from "../shell/TopBar";
import { Button } from "../ui/Button";
import { Badge, Failure, Notice } from "../ui/Notice";
import { Unloaded } from "../ui/States";
import { AllCases } from "./AllCases";
import { CaseDetail } from "./CaseDetail";
import { CaseList } from "./CaseList";
import { Coverage } from "./Coverage";
import { NoTests } from "./NoTests";
import { useResults, useSuite, useSuiteRefresh, type Case, type Results, type SavedCase } from "./queries";
import { SuiteActions } from "./SuiteActions";
import { TaskDialog, type Task } from "./TaskDialog";
import "./testing.css";

export default function TestsPage({ name }: { name: string }) {
  const [suite, types, me] = [useSuite(name), useNodeTypes(), useMe()];
  if (!suite.data || !types.data || !me.data) return <Unloaded queries={[suite, types, me]} />;
  return <Tests {...suite.data} />;
}

function Tests({ draft: { name, revision, document }, cases }: { draft: Draft; cases: Case[] }) {
  const mayEdit = useHasRole()("editor");
  const refresh = useSuiteRefresh(name);
  const running = useResults(name, revision, cases, mayEdit);
  const results = running.isError || cases.length === 0 ? undefined : running.data;
  const [search, setSearch] = useSearchParams();
  const chosen = cases.find((each) => each.name === search.get("case"));
  const result = results?.results.find(({ id }) => id === chosen?.id);
  const [task, begin] = useState<Task>();
  const [noted, setNoted] = useState<SavedCase>();
  const labels = useMemo(() => labelsOf(document), [document]);

  async function changed(shown?: Case | SavedCase) {
    await refresh();
    setNoted(shown && "notes" in shown ? shown : undefined);
    setSearch(shown ? { case: shown.name } : {}, { replace: true });
    begin(undefined);
  }

  // A draft that has changed starts the run by itself, and that one is then joined.
  const runAll = () => refresh().then(() => running.refetch({ cancelRefetch: false }));
  const parent = { href: `/workflows/${name}`, name: titleOf(document) };
  return (
    <>
      <TopBar parent={parent} title="Tests" beside={<Tally results={results} isRunning={running.isFetching} />}>
        <SuiteActions workflow={name} hasCases={cases.length > 0} begin={mayEdit ? begin : undefined} />
        <Link className="button" href={parent.href}>
          <Pencil /> Open in editor
        </Link>
        {mayEdit && cases.length > 0 && (
          <Button look="primary" icon={Play} busy={running.isFetching} onClick={() => void runAll()}>
            Run all
          </Button>
        )}
      </TopBar>
      {cases.length === 0 ? (
        <NoTests workflow={name} begin={mayEdit ? begin : undefined} onSaved={changed} />
      ) : (
        <div className="workbench tests" aria-busy={running.isFetching}>
          <CaseList workflow={name} cases={cases} chosen={chosen} results={results} />
          <div className="tests-main grow">
            <Coverage document={document} results={results} chosen={chosen ? (result ?? null) : undefined} />
            <section key={chosen?.id} className="tests-detail stack" aria-label="Results" tabIndex={0}>
              {running.error && <NotRun error={running.error} />}
              {!mayEdit && <Notice>Running tests and changing them takes the editor role.</Notice>}
              {chosen ? (
                <CaseDetail
                  {...{ stored: chosen, result, labels }}
                  notes={noted?.id === chosen.id ? noted.notes : []}
                  begin={mayEdit ? begin : undefined}
                />
              ) : results ? (
                <AllCases workflow={name} results={results} labels={labels} />
              ) : (
                running.isFetching && <Unloaded queries={[]} rows={2} />
              )}
            </section>
          </div>
        </div>
      )}
      {task && (
        <TaskDialog {...{ task, document, cases }} workflow={name} onDone={changed} onClose={() => begin(undefined)} />
      )}
    </>
  );
}

function Tally({ results, isRunning }: { results: Results | undefined; isRunning: boolean }) {
  const [all, failed] = [results?.results.length ?? 0, results?.failed ?? 0];
  return (
    <span className="row" role="status" aria-label="Test results">
      {isRunning ? (
        <Badge>Running…</Badge>
      ) : failed > 0 ? (
        <Badge tone="danger">{`${failed} of ${all} failed`}</Badge>
      ) : (
        all > 0 && <Badge tone="success">{`${all} passed`}</Badge>
      )}
    </span>
  );
}

const NotRun = ({ error }: { error: Error }) => (
  <div className="stack tight">
    <h2>The tests could not run on this draft</h2>
    <Failure error={error} />
  </div>
);
