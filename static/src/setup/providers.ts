import type { components } from "../api/schema";

export type ProviderType = components["schemas"]["ProviderTypeOut"];
export type Diagnosis = components["schemas"]["DiagnosisOut"];
export type Settings = Record<string, string>;

interface Declared {
  type?: string;
  anyOf?: Declared[];
  title?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  writeOnly?: boolean;
  "x-presets"?: Record<string, string>;
}

export interface Setting extends Declared {
  key: string;
  isRequired: boolean;
  /** Otherwise it has a default that suits most people. */
  isAskedFirst: boolean;
}

/** Those that one line of text can hold. The admin site has the rest. */
export function settingsOf({ configSchema }: ProviderType): Setting[] {
  const { properties = {}, required = [] } = configSchema as {
    properties?: Record<string, Declared>;
    required?: string[];
  };
  return Object.entries(properties)
    .map(([key, declared]) => {
      const isRequired = required.includes(key) || "x-presets" in declared;
      return { ...declared.anyOf?.[0], ...declared, key, isRequired, isAskedFirst: isRequired || !!declared.writeOnly };
    })
    .filter(({ type }) => ["string", "integer", "number", "boolean"].includes(type ?? ""));
}

export const filledIn = (settings: Settings): Settings =>
  Object.fromEntries(Object.entries(settings).flatMap(([key, text]) => (text.trim() ? [[key, text.trim()]] : [])));
