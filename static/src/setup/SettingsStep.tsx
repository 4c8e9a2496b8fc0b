import { useMutation } from "@tanstack/react-query";
import { useId } from "react";
import { body, client } from "../api/client";
import { Button } from "../ui/Button";
import { Fold } from "../ui/Fold";
import { filledIn, settingsOf, type ProviderType, type Setting, type Settings } from "./providers";
import { Step } from "./Step";

interface Props {
  provider: ProviderType;
  settings: Settings;
  onChange: (settings: Settings) => void;
  onBack: () => void;
  onDone: (models: string[]) => void;
}

export function SettingsStep({ provider, settings, onChange, onBack, onDone }: Props) {
  const listing = useMutation({
    mutationFn: () =>
      body(client.POST("/api/v1/model-setup/models", { body: { type: provider.type, config: filledIn(settings) } })),
    onSuccess: ({ problem, models }) => problem ?? onDone(models),
  });
  const declared = settingsOf(provider);
  const field = (setting: Setting) => (
    <Field
      key={setting.key}
      setting={setting}
      isFirst={setting === declared.find((each) => each.isAskedFirst)}
      value={settings[setting.key] ?? ""}
      onChange={(text) => onChange({ ...settings, [setting.key]: text })}
    />
  );
  // Some servers have no list, and some keys may not read it.
  const wayOut = listing.data?.problem !== "unreachable" && (
    <button type="button" className="link" onClick={() => onDone([])}>
      Go on without the list of models
    </button>
  );
  return (
    <Step verb="Continue" trial={listing} onBack={onBack} wayOut={wayOut}>
      {declared.filter((setting) => setting.isAskedFirst).map(field)}
      <Fold summary="More settings" className="setup-more">
        <div className="stack">
          {declared.filter((setting) => !setting.isAskedFirst).map(field)}
          <p className="field-hint">
            Extra headers and a limit on calls at once are in the{" "}
            <a className="link" href={`/admin/connections/provider/add/?type=${encodeURIComponent(provider.type)}`}>
              admin site
            </a>
            .
          </p>
        </div>
      </Fold>
    </Step>
  );
}

interface FieldProps {
  setting: Setting;
  isFirst: boolean;
  value: string;
  onChange: (text: string) => void;
}

function Field({ setting, isFirst, value, onChange }: FieldProps) {
  const id = useId();
  const options = setting.enum ?? (setting.type === "boolean" ? ["true", "false"] : undefined);
  const hint = [setting.description, setting.writeOnly && "Stored encrypted, and never shown again."].filter(Boolean);
  const control = {
    id,
    value,
    className: "input",
    required: setting.isRequired,
    autoFocus: isFirst,
    "aria-describedby": `${id}-hint`,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  return (
    <div className="field">
      <label className="field-label" htmlFor={id}>
        {setting.title ?? setting.key}
      </label>
      {options ? (
        <select {...control}>
          {["", ...options].map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      ) : (
        <input
          {...control}
          type={setting.writeOnly ? "password" : "text"}
          autoComplete={setting.writeOnly ? "new-password" : "off"}
          spellCheck={false}
          placeholder={!setting.isRequired && typeof setting.default === "string" ? setting.default : undefined}
        />
      )}
      {setting["x-presets"] && (
        <div className="setup-presets row">
          {Object.entries(setting["x-presets"]).map(([name, preset]) => (
            <Button key={name} small aria-pressed={value === preset} onClick={() => onChange(preset)}>
              {name}
            </Button>
          ))}
        </div>
      )}
      <p className="field-hint" id={`${id}-hint`}>
        {hint.join(" ")}
      </p>
    </div>
  );
}
