import { Flag, GitBranch, Hand, History, Zap } from "lucide-react";
import { useState } from "react";
import { isMap } from "../document/model";
import { Badge } from "../ui/Notice";
import { count } from "../ui/text";
import { marked, textsOf } from "../versions/diff/marking";
import { grouped, type Diverging, type Group, type Variant } from "./grouping";
import "./replays.css";

const KINDS = {
  path: { name: "Path", icon: GitBranch },
  call: { name: "Call", icon: Zap },
  request: { name: "Request", icon: Hand },
  ending: { name: "Ending", icon: Flag },
  history: { name: "History", icon: History },
};
const RUNS_AT_FIRST = 5;

export function Divergences({ label, runs }: { label: string; runs: Diverging[] }) {
  return (
    <ul className="divergences" aria-label={label}>
      {grouped(runs).map((group) => (
        <Entry key={[group.kind, group.node, group.message].join()} {...group} />
      ))}
    </ul>
  );
}

function Entry({ kind, node, message, runCount, variants }: Group) {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <li className="stack tight">
      <div className="row">
        <Badge tone="warning" icon={KINDS[kind].icon}>
          {KINDS[kind].name}
        </Badge>
        <code className="grow truncate">{node}</code>
        <strong>{count(runCount, "run")}</strong>
      </div>
      <p className="prose">{message}</p>
      {(showsAll ? variants : variants.slice(0, 1)).map((variant, index) => (
        <div key={index} className="stack tight">
          <Sides {...variant} />
          <RunLinks runs={variant.runs} />
        </div>
      ))}
      {variants.length > 1 && (
        <button type="button" className="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show only the first" : `Show ${variants.length - 1} more with other values`}
        </button>
      )}
    </li>
  );
}

/** A whole call or question, without the fields that it leaves empty. */
function brief(value: unknown): unknown {
  const isEmpty = (part: unknown) => part === null || (Array.isArray(part) && part.length === 0);
  return isMap(value) ? Object.fromEntries(Object.entries(value).filter(([, part]) => !isEmpty(part))) : value;
}

function Sides({ before, after }: Variant) {
  if (before === null && after === null) return null;
  const isPair = before !== null && after !== null;
  const [then, now] = isPair ? marked(textsOf(before, after, true)) : textsOf(brief(before), brief(after));
  const sides = [
    ["Was", "danger", before, then],
    ["Would be", "success", after, now],
  ] as const;
  return (
    <dl className="divergence-sides">
      {sides.map(([term, tone, value, shown]) => (
        <div key={term}>
          <dt className="caption">{term}</dt>
          <dd>
            <pre className="field-value prose" data-tone={value === null ? undefined : tone} tabIndex={0}>
              {value === null ? "Nothing" : shown}
            </pre>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** They open beside this page, which would otherwise have to replay everything again. */
export function RunLinks({ runs }: { runs: Omit<Diverging, "divergences">[] }) {
  const [shown, setShown] = useState(RUNS_AT_FIRST);
  return (
    <p className="divergence-runs row">
      {runs.slice(0, shown).map(({ run, version, createdAt }) => (
        <a
          key={run}
          className="link"
          target="_blank"
          href={`/runs/${run}`}
          title={`Started ${new Date(createdAt).toLocaleString()}`}
        >
          Run {run.slice(0, 8)} <span className="faint">v{version}</span>
        </a>
      ))}
      {runs.length > shown && (
        <button type="button" className="link" onClick={() => setShown(Infinity)}>
          and {runs.length - shown} more
        </button>
      )}
    </p>
  );
}
