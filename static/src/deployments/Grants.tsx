// What a deployment may do, in plain words.

import { BookOpen, Globe, KeyRound, Mail, Sparkles, TriangleAlert, Workflow, Wrench } from "lucide-react";
import { Badge } from "../ui/Notice";
import "./grants.css";
import type { Grant } from "./queries";

const KINDS = {
  tool: { icon: Wrench, family: "effect", verb: "Call the tool" },
  mail: { icon: Mail, family: "effect", verb: "Send mail with" },
  host: { icon: Globe, family: "effect", verb: "Send HTTP requests to" },
  credential: { icon: KeyRound, family: "wait", verb: "Use the credential" },
  resource: { icon: BookOpen, family: "code", verb: "Read resources under" },
  workflow: { icon: Workflow, family: "container", verb: "Let an agent run" },
  model: { icon: Sparkles, family: "model", verb: "Send data to the model" },
};
const ORDER = Object.keys(KINDS);

const EFFECTS = { read: "Only reads", write: "Writes", idempotent: "Writes, safe to repeat" };
const POLICIES = {
  allow: { tone: "neutral", text: "Without asking" },
  ask: { tone: "accent", text: "Asks a person" },
  deny: { tone: "danger", text: "Denied" },
} as const;
const SOURCES = { model: "Data from a model or a signal", input: "The run's input" };

interface Props {
  label: string;
  grants: Grant[];
  /** The nodes of any other are named with their workflow. */
  workflow: string;
  /** Say how each goes beyond what was approved before. */
  compared?: boolean;
}

export function Grants({ label, grants, ...rest }: Props) {
  return (
    <ul className="grants" aria-label={label}>
      {grants
        .toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind))
        .map((grant) => (
          <GrantRow key={grant.grant} grant={grant} {...rest} />
        ))}
    </ul>
  );
}

function GrantRow({ grant, workflow, compared }: Omit<Props, "label" | "grants"> & { grant: Grant }) {
  const { kind, name, effect, policy, required, unguarded, needsApproval } = grant;
  const { icon: Icon, family, verb } = KINDS[kind];
  const notes = [effect && EFFECTS[effect], !required && "Optional", compared && needsApproval].filter(Boolean);
  return (
    <li>
      <span className="grant-icon" style={{ color: `var(--family-${family})` }}>
        <Icon />
      </span>
      <div className="grant-words">
        <p>
          {verb} <code>{name}</code>
        </p>
        {notes.length > 0 && <p className="field-hint">{notes.join(" · ")}</p>}
      </div>
      {policy && <Badge tone={POLICIES[policy].tone}>{POLICIES[policy].text}</Badge>}
      {unguarded.map((way, index) => (
        <p key={index} className="grant-exposure" data-tone="warning">
          <TriangleAlert />
          <span>
            <strong>Unguarded write.</strong> {SOURCES[way.source]} reaches it with nobody asked
            {way.workflow !== workflow && `, in ${way.workflow}`}: <code>{way.path.join(" → ")}</code>
          </span>
        </p>
      ))}
    </li>
  );
}
