import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { body, client } from "../api/client";
import { filledIn, type ProviderType, type Settings } from "./providers";
import { Step } from "./Step";

interface Props {
  provider: ProviderType;
  settings: Settings;
  models: string[];
  onBack: () => void;
  onDone: (message: string) => void;
}

export function ModelStep({ provider, settings, models, onBack, onDone }: Props) {
  const [model, setModel] = useState(models.length === 1 ? (models[0] ?? "") : "");
  const [search, setSearch] = useState("");
  const connecting = useMutation({
    mutationFn: () =>
      body(client.POST("/api/v1/model-setup", { body: { type: provider.type, config: filledIn(settings), model } })),
    onSuccess: ({ problem, message }) => problem ?? onDone(message),
  });
  const matches = models.filter((name) => name.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <Step verb="Test and save" trial={connecting} onBack={onBack}>
      <div className="field">
        <label className="field-label" htmlFor="setup-model">
          Model
        </label>
        <input
          id="setup-model"
          className="input"
          required
          autoFocus
          autoComplete="off"
          spellCheck={false}
          placeholder={models.length > 0 ? "Search, or choose below" : "Its name, or that of its deployment"}
          value={model}
          onChange={({ target }) => {
            setModel(target.value);
            setSearch(target.value);
          }}
        />
        {matches.length > 0 && (
          <div className="setup-models" role="radiogroup" aria-label="Models on offer">
            {matches.map((name) => (
              <label key={name} className="row">
                <input type="radio" name="model" checked={name === model} onChange={() => setModel(name)} />
                <span className="truncate">{name}</span>
              </label>
            ))}
          </div>
        )}
        <p className="field-hint">It gets one short test message, and is saved only if it answers.</p>
      </div>
    </Step>
  );
}
