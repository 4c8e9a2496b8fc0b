import { X } from "lucide-react";
import { useState } from "react";
import { useDeploymentPages, useDeployments } from "../../deployments/queries";
import { RUN_STATES } from "../../runs/status";
import { useWorkflowChoices } from "../../search/workflowChoices";
import { Button } from "../../ui/Button";
import { SearchBox } from "../../ui/SearchBox";
import { Segments } from "../../ui/Segments";
import { asLocalInput } from "../../ui/text";
import { PERIODS, UNFILTERED, useFilters, type Filters } from "./filters";

type Choice = readonly [value: string, text: string];

const STATUSES = {
  all: "All",
  ...Object.fromEntries(Object.entries(RUN_STATES).map(([key, { name }]) => [key, name])),
};
const TIMES: Choice[] = [
  ...Object.entries(PERIODS).map(([key, [text]]): Choice => [key, text]),
  ["custom", "Between…"],
];

/** `seen` are the outcomes in the list, which a draft may no longer declare. */
export function FilterBar({ seen }: { seen: string[] }) {
  const [filters, filter] = useFilters();
  const [deployments, loadAll] = useDeploymentChoices();
  const within = filters.workflow || deployments.find(({ name }) => name === filters.deployment)?.workflow;
  const { workflows, choices, finder } = useWorkflowChoices(within, (workflow) => filter({ workflow }));
  const declared = workflows.flatMap(({ name, outcomes }) => (!within || name === within ? outcomes : []));
  const choice = (key: keyof Filters) => ({ value: filters[key], onChange: (to: string) => filter({ [key]: to }) });
  return (
    <div className="stack tight" role="search" aria-label="Filters">
      <div className="run-filters row">
        <SearchBox label="Search runs" placeholder="Search input, output, error or id" grow {...choice("q")} />
        <Segments<string>
          label="Status"
          choices={STATUSES}
          value={filters.status || "all"}
          onChange={(status) => filter({ status: status === "all" ? "" : status })}
        />
      </div>
      <div className="run-filters row">
        <Choose
          of="deployment"
          onApproach={loadAll}
          choices={deployments.map(({ name }) => [name, name])}
          {...choice("deployment")}
        />
        <Choose of="workflow" choices={choices} {...choice("workflow")} />
        {finder}
        <Choose
          of="outcome"
          choices={[...declared, ...seen].sort().map((name) => [name, name])}
          {...choice("outcome")}
        />
        <Choose
          of="time"
          choices={TIMES}
          value={filters.within}
          onChange={(to) => filter({ within: to, since: "", until: "" })}
        />
        {filters.within === "custom" && (
          <>
            <MomentBox label="Started from" {...choice("since")} />
            <span className="faint">and</span>
            <MomentBox label="Started before" {...choice("until")} />
          </>
        )}
        {Object.values(filters).some(Boolean) && (
          <Button look="quiet" icon={X} onClick={() => filter(UNFILTERED)}>
            Clear filters
          </Button>
        )}
      </div>
    </div>
  );
}

/** The first page, and the others once someone reaches for the list. */
function useDeploymentChoices() {
  const [isWanted, setWanted] = useState(false);
  const first = useDeploymentPages();
  const all = useDeployments(undefined, isWanted && first.hasNextPage).data;
  return [(first.hasNextPage ? all : undefined) ?? first.data ?? [], () => setWanted(true)] as const;
}

interface Control {
  value: string;
  onChange: (value: string) => void;
}

interface ChooseProps extends Control {
  of: string;
  choices: Choice[];
  onApproach?: () => void;
}

function Choose({ of, choices, value, onChange, onApproach }: ChooseProps) {
  const texts = new Map([["", `Any ${of}`], ...choices]);
  if (!texts.has(value)) texts.set(value, value);
  return (
    <select
      className="input"
      aria-label={`Filter by ${of}`}
      onPointerEnter={onApproach}
      onFocus={onApproach}
      data-set={value !== "" || undefined}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    >
      {Array.from(texts, ([choice, text]) => (
        <option key={choice} value={choice}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** Typed in local time, and kept in UTC, so that a link means the same to everyone. */
function MomentBox({ label, value, onChange }: Control & { label: string }) {
  return (
    <input
      type="datetime-local"
      className="input"
      aria-label={label}
      max="9999-12-31T23:59"
      defaultValue={asLocalInput(value)}
      onChange={({ target }) => onChange(target.value && new Date(target.value).toISOString())}
    />
  );
}
