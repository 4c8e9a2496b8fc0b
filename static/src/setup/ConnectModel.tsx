// The ways into the first-run step. Its dialog loads only when it is opened.

import { Sparkles } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useMe } from "../api/catalogue";
import { Button } from "../ui/Button";
import "./setup.css";

const SetupDialog = lazy(() => import("./SetupDialog"));

/** `onConnected` waits for the dialog to close, because what opened it goes away once there is a model. */
function useSetup(onConnected: () => unknown) {
  const me = useMe().data;
  const [isOpen, setOpen] = useState(false);
  const dialog = isOpen && (
    <Suspense>
      <SetupDialog
        onClose={(isConnected) => {
          setOpen(false);
          if (isConnected) onConnected();
        }}
      />
    </Suspense>
  );
  return { me, dialog, open: () => setOpen(true) };
}

/** Shown to admins until the workspace has a model. */
export function ConnectModelCard() {
  const { me, dialog, open } = useSetup(useMe().refetch);
  const card = me?.role === "admin" && !me.hasModel && (
    <section className="sheet setup-card row" aria-label="First step">
      <span className="setup-mark">
        <Sparkles />
      </span>
      <div className="grow">
        <h2>Connect a model</h2>
        <p className="faint">Agent steps need one. Use an API key, or a server of your own such as Ollama.</p>
      </div>
      <Button look="primary" onClick={open}>
        Connect a model
      </Button>
    </section>
  );
  return (
    <>
      {card}
      {dialog}
    </>
  );
}

export function ConnectModelLink() {
  // Which pins apply is decided when a draft is opened. Unsaved edits survive a reload.
  const { me, dialog, open } = useSetup(() => location.reload());
  if (me?.role !== "admin") return me && <>An admin can add a provider.</>;
  return (
    <>
      <button type="button" className="link" onClick={open}>
        Add a provider
      </button>
      {dialog}
    </>
  );
}
