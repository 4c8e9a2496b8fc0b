import { History, Plus, Rocket } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { useHasRole } from "../account/roles";
import { useMayEdit } from "../api/catalogue";
import { useDeployments } from "../deployments/queries";
import { stateOf } from "../deployments/state";
import { isPlaybook, membersOf } from "../document/model";
import { useDraft, useSession } from "../editor/session";
import { Button, IconButton } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { count } from "../ui/text";
import { historyLink, type Version } from "./queries";

const PublishDialog = lazy(() => import("./PublishDialog"));
const DeployDialog = lazy(() => import("../deployments/deploy/DeployDialog"));

const OFFER = { id: "published", duration: 15_000 };

export function ReleaseActions() {
  const { editor, show } = useSession();
  const name = useDraft(({ saved }) => saved.name);
  const isEmpty = useDraft(({ document }) => membersOf(document).length === 0);
  const isWalked = useDraft(({ document }) => isPlaybook(document));
  const [dialog, setDialog] = useState<"publish" | "deploy">();
  const [, navigate] = useLocation();
  const mayDeploy = useHasRole()("deployer") && !isWalked;
  const close = () => setDialog(undefined);
  // The offer to deploy opens a dialog of this page, so it must not outlive the page.
  useEffect(() => () => void toast.dismiss(OFFER.id), []);

  async function beginPublishing() {
    await editor.requireSaved();
    if (editor.state.saved.problems.some(({ severity }) => severity === "error")) {
      show("problems");
      throw new Error("Fix the errors first.");
    }
    setDialog("publish");
  }

  function published({ number }: Version, isNew: boolean) {
    close();
    const action = mayDeploy && { label: "Deploy…", onClick: () => setDialog("deploy") };
    const next = mayDeploy ? "Deploy it to put it to work." : "A deployer can now put it to work.";
    const description = isWalked ? "New walks follow this version." : next;
    if (isNew) toast.success(`Published version ${number}`, { ...OFFER, description, action });
    else
      toast(`Nothing that affects a ${isWalked ? "walk" : "run"} has changed since version ${number}`, {
        ...OFFER,
        description: undefined,
        action,
      });
  }

  const refuse = (error: unknown) => toast.error("Not published", { description: (error as Error).message });
  return (
    <>
      <IconButton
        label="Version history"
        icon={History}
        onClick={() => void editor.save().then(() => navigate(historyLink(name)))}
      />
      <Deployed workflow={name} onDeploy={mayDeploy ? () => setDialog("deploy") : undefined} />
      {useMayEdit() && (
        <Button disabled={isEmpty} onClick={() => void beginPublishing().catch(refuse)}>
          Publish
        </Button>
      )}
      <Suspense>
        {dialog === "publish" && <PublishDialog workflow={name} onPublished={published} onClose={close} />}
        {dialog === "deploy" && <DeployDialog workflow={name} onClose={close} />}
      </Suspense>
    </>
  );
}

function Deployed({ workflow, onDeploy }: { workflow: string; onDeploy: (() => void) | undefined }) {
  const deployments = useDeployments(workflow).data ?? [];
  const [, navigate] = useLocation();
  const [first] = deployments;
  if (!first) return onDeploy && <IconButton label="Deploy" icon={Rocket} onClick={onDeploy} />;
  const trigger = (
    <Button look="quiet" icon={Rocket} title="Where it is deployed">
      <span className="deployed-as truncate">
        {deployments.length > 1 ? count(deployments.length, "deployment") : `${first.name} · v${first.version}`}
      </span>
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {deployments.map((each) => (
        <MenuItem key={each.name} icon={stateOf(each).icon} onSelect={() => navigate(`/deployments/${each.name}`)}>
          <span className="grow">{each.name}</span>
          <span className="faint">
            v{each.version} · {stateOf(each).name}
          </span>
        </MenuItem>
      ))}
      {onDeploy && (
        <MenuItem icon={Plus} onSelect={onDeploy}>
          Deploy a version…
        </MenuItem>
      )}
    </Menu>
  );
}
