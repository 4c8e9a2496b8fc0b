import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "../ui/Notice";
import "./drafts.css";

interface Props {
  tone?: Tone;
  icon: LucideIcon;
  title: string;
  actions: ReactNode;
  children: ReactNode;
}

/** A line across the editor, for as long as something needs the user. */
export function Banner({ tone = "warning", icon: Icon, title, actions, children }: Props) {
  return (
    <div className="banner row" data-tone={tone} role={tone === "neutral" ? "status" : "alert"}>
      <Icon />
      <p className="grow">
        <strong>{title}</strong> {children}
      </p>
      {actions}
    </div>
  );
}
