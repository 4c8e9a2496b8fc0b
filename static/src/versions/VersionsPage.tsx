import { ArrowRight, Pencil, Tag } from "lucide-react";
import { lazy, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { useSummaries } from "../api/callables";
import { useNodeTypes } from "../api/catalogue";
import { usePages } from "../api/pages";
import { isPlaybook } from "../document/model";
import { TopBar } from "../shell/TopBar";
import { Segments } from "../ui/Segments";
import { Empty, MorePages, Unloaded } from "../ui/States";
import { sentence } from "../ui/text";
import { useComparison } from "./comparison";
import { DiffCanvas } from "./diff/DiffCanvas";
import { DiffText } from "./diff/DiffText";
import { History } from "./History";
import { fetchVersions, RELEASES, sideName, type Side } from "./queries";
import { VersionActions } from "./VersionActions";
import "./versions.css";

const PlaybookDiff = lazy(() => import("../playbooks/PlaybookDiff"));

export default function VersionsPage({ name }: { name: string }) {
  const versions = usePages([RELEASES, "versions", name], (cursor) => fetchVersions(name, cursor));
  const types = useNodeTypes();
  const title = useSummaries([name]).get(name)?.title || name;
  const latest = versions.data?.[0]?.number ?? 0;
  const sides = useSides(latest);
  if (!versions.data || !types.data) return <Unloaded queries={[versions, types]} />;
  const toEditor = (
    <Link className="button" href={`/workflows/${name}`}>
      <Pencil /> Open in editor
    </Link>
  );
  return (
    <>
      <TopBar parent={{ href: `/workflows/${name}`, name: title }} title="Versions">
        {toEditor}
        {sides.after !== "draft" && sides.after <= latest && <VersionActions workflow={name} number={sides.after} />}
      </TopBar>
      {latest === 0 ? (
        <Empty icon={Tag} title="No versions yet">
          Press Publish in the editor to freeze the draft as version 1. Versions can be compared and restored.
        </Empty>
      ) : (
        <div className="workbench versions">
          <History
            workflow={name}
            versions={versions.data}
            shown={sides.after}
            more={versions.hasNextPage && <MorePages of={versions} />}
          />
          <Compared workflow={name} latest={latest} {...sides} />
        </div>
      )}
    </>
  );
}

const readSide = (text: string | null): Side | undefined => (text === "draft" ? text : Number(text) || undefined);

/** Kept in the address, so that a comparison can be passed on. By default `before` is what came just before. */
function useSides(latest: number) {
  const [search, setSearch] = useSearchParams();
  const after = readSide(search.get("after")) ?? (latest || "draft");
  const previous = (after === "draft" ? latest : after - 1) || undefined;
  const before = search.has("before") ? readSide(search.get("before")) : previous;
  const choose = (side: "before" | "after", choice: string) =>
    setSearch({ before: `${before ?? ""}`, after: `${after}`, [side]: choice });
  return { before, after, choose };
}

type ComparedProps = ReturnType<typeof useSides> & { workflow: string; latest: number };

function Compared({ workflow, latest, before, after, choose }: ComparedProps) {
  const [view, setView] = useState<"canvas" | "text">("canvas");
  const comparison = useComparison(workflow, before, after);
  const options = ["draft" as const, ...Array.from({ length: latest }, (_, age) => latest - age)].map((side) => (
    <option key={side} value={side}>
      {side === "draft" ? "Draft" : sentence(sideName(side))}
    </option>
  ));
  const picker = (side: "before" | "after", value: Side | undefined) => (
    <select
      className="input"
      aria-label={sentence(side)}
      value={value ?? ""}
      onChange={({ target }) => choose(side, target.value)}
    >
      {options}
      {side === "before" && <option value="">Nothing</option>}
    </select>
  );
  const Drawn = comparison.data && isPlaybook(comparison.data.after) ? PlaybookDiff : DiffCanvas;
  const pair = before === undefined ? undefined : `From ${sideName(before)} to ${sideName(after)}`;
  return (
    <div className="compared grow">
      <div className="compare-bar row">
        <span className="faint">Compare</span>
        {picker("before", before)}
        <ArrowRight className="faint" />
        {picker("after", after)}
        <span className="grow" />
        <Segments label="View" choices={{ canvas: "Canvas", text: "Text" }} value={view} onChange={setView} />
      </div>
      {!comparison.data ? (
        <Unloaded queries={[comparison]} />
      ) : view === "canvas" ? (
        <Drawn key={`${before ?? ""}-${after}`} comparison={comparison.data} pair={pair} />
      ) : (
        <DiffText comparison={comparison.data} isAlone={!pair} />
      )}
    </div>
  );
}
