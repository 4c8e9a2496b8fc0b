import { CodeXml, Split, TextAlignStart, type LucideIcon } from "lucide-react";
import { Mark } from "../canvas/Glyph";
import type { Tone } from "../ui/Notice";
import type { StepType } from "./edits";

export const STEP_KINDS: Record<StepType, { name: string; tone: Tone; icon: LucideIcon }> = {
  text: { name: "Text", tone: "accent", icon: TextAlignStart },
  code: { name: "Code", tone: "success", icon: CodeXml },
  conditional: { name: "Conditional", tone: "warning", icon: Split },
};

/** A step of an unknown type is drawn as text, so that it can be found and mended. */
export const kindOf = (type: unknown) => STEP_KINDS[type === "code" || type === "conditional" ? type : "text"];

export function StepGlyph({ type, small }: { type: unknown; small?: boolean }) {
  const { tone, icon } = kindOf(type);
  return <Mark shape={type === "conditional" ? "logic" : "code"} icon={icon} data-tone={tone} data-small={small} />;
}
