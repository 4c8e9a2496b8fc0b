import { useState } from "react";
import { Replay, ReplayTally, useReplay } from "../../replays/Replay";
import { Button } from "../../ui/Button";
import { Failure, Notice } from "../../ui/Notice";
import { SelectField } from "../../ui/SelectField";
import { Unloaded } from "../../ui/States";
import { TextField } from "../../ui/TextField";
import type { Version } from "../../versions/queries";
import { Obstacles } from "../Obstacles";
import { useDeployment, type DeploymentSummary } from "../queries";
import type { Wish } from "./DeployDialog";
import { GrantReview } from "./GrantReview";
import { Mappings } from "./Mappings";
import { faultInNewName, freeName, narrowed, rolesIn, toolsetsIn } from "./target";
import { useDeploy, useReview } from "./useDeploying";

interface Props {
  workflow: string;
  /** Latest first, and at least one. */
  versions: Version[];
  /** Of every workflow. */
  deployments: DeploymentSummary[];
  wish: Wish;
}

const NEW = "";

export function DeployForm({ workflow, versions, deployments, wish }: Props) {
  const own = deployments.filter((deployment) => deployment.workflow === workflow);
  const unused = freeName(workflow, deployments);
  const wished = wish.deployment === undefined ? own[0] : own.find(({ name }) => name === wish.deployment);
  const [place, setPlace] = useState(wished?.name ?? NEW);
  const [newName, setNewName] = useState(wished ? unused : (wish.deployment ?? unused));
  const [picked, pick] = useState(wish.version);
  const [changes, setChanges] = useState(wish.mappings ?? {});

  const existing = own.find(({ name }) => name === place);
  const version = (versions.find(({ number }) => number === picked) ?? versions[0]) as Version;
  const [toolsets, roles] = [toolsetsIn(version.grants), rolesIn(version.grants)];
  const bindings = narrowed(changes.bindings ?? existing?.bindings ?? {}, toolsets);
  const models = narrowed(changes.models ?? existing?.models ?? {}, roles);
  const target = { workflow, version: version.number, bindings, models };

  // Any name not in use gives the same review, so typing one asks for none.
  const reviewing = useReview(existing?.name ?? unused, target);
  const deploy = useDeploy(existing?.name ?? newName, target, wish.onClose);
  const review = reviewing.isError ? undefined : reviewing.data;
  const managed = useDeployment(existing?.name);
  const isForbidden = managed.data?.canManage === false;
  const nameFault = existing ? undefined : faultInNewName(newName, deployments);
  const asked = review?.grants.filter(({ needsApproval }) => needsApproval).map(({ grant }) => grant) ?? [];
  const isClear = review?.problems.every(({ severity }) => severity !== "error") && !reviewing.isPlaceholderData;
  const mayReplay = isClear && managed.data?.canManage;
  const replay = useReplay(mayReplay ? existing?.name : undefined, { workflow, version: version.number, bindings });

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        deploy.mutate({ approvedGrants: asked, digest: review?.digest });
      }}
    >
      <div className="dialog-body stack">
        <div className="deploy-fields">
          {own.length > 0 && (
            <SelectField
              label="Deployment"
              choices={[
                ...own.map(({ name, version }) => [name, `${name} (now v${version})`] as const),
                [NEW, "A new one…"],
              ]}
              value={place}
              onChange={(name) => {
                setPlace(name);
                setChanges({});
              }}
            />
          )}
          {!existing && (
            <TextField
              label="Name"
              hint={nameFault ? <span className="field-error">{nameFault}</span> : "Callers start runs by this name."}
              aria-invalid={!!nameFault}
              value={newName}
              onChange={setNewName}
            />
          )}
          <SelectField
            label="Version"
            choices={versions.map(({ number, message }) => [`${number}`, `v${number}${message && ` · ${message}`}`])}
            value={`${version.number}`}
            onChange={(number) => pick(Number(number))}
          />
        </div>
        {isForbidden && (
          <Notice tone="danger">
            Only {existing?.managers.join(", ")} and admins may change {place}.
          </Notice>
        )}
        {!review && <Unloaded queries={[reviewing]} rows={2} />}
        {review && (
          <div className="stack deploy-review" aria-busy={reviewing.isPlaceholderData}>
            <Mappings
              noun="Toolset"
              used={toolsets}
              configured={review.toolsets}
              mapping={bindings}
              onChange={(bindings) => setChanges({ ...changes, bindings })}
            />
            <Mappings
              noun="Model role"
              used={roles}
              configured={review.modelRoles}
              mapping={models}
              onChange={(models) => setChanges({ ...changes, models })}
            />
            <Obstacles problems={review.problems} />
            <GrantReview review={review} existing={existing} />
            <Replay {...replay} />
          </div>
        )}
      </div>
      {deploy.error && (
        <div className="deploy-failure">
          <Failure error={deploy.error} />
        </div>
      )}
      <footer className="row">
        <ReplayTally {...replay} />
        <Button onClick={wish.onClose}>Cancel</Button>
        <Button type="submit" look="primary" busy={deploy.isPending} disabled={!isClear || isForbidden || !!nameFault}>
          {asked.length > 0 ? "Approve and deploy" : "Deploy"}
        </Button>
      </footer>
    </form>
  );
}
