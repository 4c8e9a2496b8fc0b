import { DoorClosed } from "lucide-react";
import { switchWorkspace, WORKSPACE } from "../api/workspace";
import { Button } from "../ui/Button";
import { Empty } from "../ui/States";
import { usePageTitle } from "./Page";
import { SignOutForm } from "./UserMenu";

/** For someone who is signed in, but no member of this tab's workspace. */
export function Outside() {
  const title = WORKSPACE ? "You are no longer in this workspace" : "You are not in any workspace";
  usePageTitle(title);
  const actions = (
    <>
      {WORKSPACE && (
        <Button look="primary" onClick={() => switchWorkspace()}>
          Go to your workspaces
        </Button>
      )}
      <SignOutForm>
        <Button type="submit">Sign out</Button>
      </SignOutForm>
    </>
  );
  return (
    <div className="shell">
      <main>
        <Empty icon={DoorClosed} title={title} action={actions}>
          An admin can send you an invitation. Open its link while you are signed in.
        </Empty>
      </main>
    </div>
  );
}
