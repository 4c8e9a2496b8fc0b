import { useQuery } from "@tanstack/react-query";
import { Check, ChevronRight, Cloud, Server } from "lucide-react";
import { useState } from "react";
import { body, client } from "../api/client";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { Unloaded } from "../ui/States";
import { ModelStep } from "./ModelStep";
import type { ProviderType, Settings } from "./providers";
import { SettingsStep } from "./SettingsStep";

const STEPS = ["Provider", "Connection", "Model"];

export default function SetupDialog({ onClose }: { onClose: (isConnected: boolean) => void }) {
  const [provider, setProvider] = useState<ProviderType>();
  const [settings, setSettings] = useState<Settings>({});
  const [models, setModels] = useState<string[]>();
  const [success, setSuccess] = useState<string>();

  function choose(chosen: ProviderType | undefined) {
    // One provider's key must not go to another.
    setSettings({});
    setProvider(chosen);
  }

  const close = () => onClose(success !== undefined);

  function step() {
    if (success) return <Done message={success} onClose={close} />;
    if (!provider) return <ProviderStep onChoose={choose} />;
    const shared = { provider, settings };
    if (models)
      return <ModelStep {...shared} models={models} onBack={() => setModels(undefined)} onDone={setSuccess} />;
    return <SettingsStep {...shared} onChange={setSettings} onBack={() => choose(undefined)} onDone={setModels} />;
  }

  const reached = [provider, models, success].filter(Boolean).length;
  return (
    <Dialog title={provider ? `Connect ${provider.displayName}` : "Connect a model"} onClose={close}>
      <ol className="setup-steps row">
        {STEPS.map((name, index) => (
          <li key={name} data-done={index < reached} aria-current={index === reached ? "step" : undefined}>
            <span>{index < reached ? <Check /> : index + 1}</span>
            {name}
          </li>
        ))}
      </ol>
      {step()}
    </Dialog>
  );
}

function ProviderStep({ onChoose }: { onChoose: (provider: ProviderType) => void }) {
  const types = useQuery({ queryKey: ["provider-types"], queryFn: () => body(client.GET("/api/v1/provider-types")) });
  return (
    <div className="dialog-body stack tight">
      {!types.data && <Unloaded queries={[types]} rows={4} />}
      {types.data?.items.map((provider, index) => (
        <button
          key={provider.type}
          type="button"
          className="setup-choice row"
          autoFocus={index === 0}
          onClick={() => onChoose(provider)}
        >
          <span className="setup-mark">{provider.type === "openai-compatible" ? <Server /> : <Cloud />}</span>
          <span className="grow">
            <strong>{provider.displayName}</strong>
            <span className="faint">{provider.description}</span>
          </span>
          <ChevronRight className="faint" />
        </button>
      ))}
    </div>
  );
}

function Done({ message, onClose }: { message: string; onClose: () => void }) {
  return (
    <>
      <div className="dialog-body stack" role="status">
        <Notice tone="success">{message}</Notice>
        <p className="faint">
          It is now the model role <code>general</code>, which agent steps use unless they name another. More roles,
          fallbacks and limits are in the{" "}
          <a className="link" href="/admin/connections/modelrole/">
            admin site
          </a>
          .
        </p>
      </div>
      <footer className="row">
        <Button look="primary" autoFocus onClick={onClose}>
          Done
        </Button>
      </footer>
    </>
  );
}
