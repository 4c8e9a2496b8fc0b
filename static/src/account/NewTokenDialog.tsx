import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../api/client";
import { useDeployments } from "../deployments/queries";
import { FormDialog } from "../ui/Dialog";
import { Segments } from "../ui/Segments";
import { SelectField } from "../ui/SelectField";
import { count } from "../ui/text";
import { TextField } from "../ui/TextField";
import { useHasRole } from "./roles";
import { SCOPES } from "./scopes";

const LIFETIMES = [7, 30, 90, 365].map((days) => [`${days}`, `In ${count(days, "day")}`] as const);
const DAY_MS = 86_400_000;

interface Props {
  /** The one deployment that the token is wanted for. */
  forDeployment: string | null;
  onCreated: (token: { id: number; token: string }) => void;
  onClose: () => void;
}

export function NewTokenDialog({ forDeployment, onCreated, onClose }: Props) {
  const [label, setLabel] = useState(forDeployment ? `Calls to ${forDeployment}`.slice(0, 100) : "");
  const [days, setDays] = useState("90");
  const [access, setAccess] = useState<"chosen" | "full">("chosen");
  const [chosen, setChosen] = useState(["run"]);
  const [deployment, setDeployment] = useState(forDeployment ?? "");
  const [agent, setAgent] = useState(false);
  const deployments = useDeployments().data?.map(({ name }) => name) ?? [];
  const hasRole = useHasRole();
  const queries = useQueryClient();
  const creation = useMutation({
    async mutationFn() {
      // To the server, no scopes means full access.
      if (access === "chosen" && chosen.length === 0) throw new Error("Choose at least one scope, or full access.");
      const narrowed = chosen.map((scope) => (scope === "run" && deployment ? `run:${deployment}` : scope));
      const expiresAt = days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString() : null;
      const token = { label, agent, expiresAt, scopes: access === "full" ? [] : narrowed };
      onCreated(await body(client.POST("/api/v1/tokens", { body: token })));
    },
    onSuccess: () => queries.invalidateQueries({ queryKey: ["tokens"] }),
  });
  return (
    <FormDialog
      title="New API token"
      description="It acts as you, and can never do more than you may."
      verb="Create token"
      wide
      action={creation}
      onClose={onClose}
    >
      <div className="token-fields">
        <TextField
          label="Label"
          required
          maxLength={100}
          placeholder="What it is for"
          value={label}
          onChange={setLabel}
        />
        <SelectField label="Expires" choices={[...LIFETIMES, ["", "Never"]]} value={days} onChange={setDays} />
      </div>
      <div className="row">
        <span className="field-label grow">Access</span>
        <Segments
          label="Access"
          choices={{ chosen: "Chosen scopes", full: "Full access" }}
          value={access}
          onChange={setAccess}
        />
      </div>
      {access === "chosen" && (
        <fieldset className="token-scopes" aria-label="Scopes">
          {Object.entries(SCOPES)
            .filter(([, { role }]) => hasRole(role))
            .map(([scope, { text }]) => (
              <label key={scope} className="row">
                <input
                  type="checkbox"
                  checked={chosen.includes(scope)}
                  onChange={({ target }) =>
                    setChosen(target.checked ? [...chosen, scope] : chosen.filter((other) => other !== scope))
                  }
                />
                <code>{scope}</code>
                <span className="faint">{text}</span>
              </label>
            ))}
        </fieldset>
      )}
      {access === "chosen" && chosen.includes("run") && (
        <SelectField
          label="It may run"
          choices={[...new Set(["", ...deployments, deployment])].map((name) => [
            name,
            name ? `Only ${name}` : "Any deployment that you may",
          ])}
          value={deployment}
          onChange={setDeployment}
        />
      )}
      <label className="field">
        <span className="field-label">For an AI agent</span>
        <input className="switch" type="checkbox" role="switch" checked={agent} onChange={() => setAgent(!agent)} />
        <span className="field-hint">It can then neither answer requests nor approve grants, whatever its scopes.</span>
      </label>
    </FormDialog>
  );
}
