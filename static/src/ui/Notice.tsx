import { CircleAlert, CircleCheck, Info, Pin, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "../api/client";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger" | "pinned";

const ICONS = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
  pinned: Pin,
};
const MOST_PROBLEMS = 5;

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Notice({ tone = "neutral", icon: Icon = ICONS[tone], children }: Props) {
  return (
    <div className="notice" data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}

export function Badge({ tone = "neutral", icon: Icon, children }: Props) {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export function Failure({ error }: { error: Error }) {
  const problems = error instanceof ApiError ? error.problems.filter(({ severity }) => severity === "error") : [];
  return (
    <Notice tone="danger">
      {problems.length === 0 && <p className="prose">{error.message}</p>}
      <ul className="stack tight">
        {problems.slice(0, MOST_PROBLEMS).map(({ line, message, fix }, index) => (
          <li key={index}>
            {line && <strong>Line {line}: </strong>}
            {message} {fix}
          </li>
        ))}
        {problems.length > MOST_PROBLEMS && <li>And {problems.length - MOST_PROBLEMS} more.</li>}
      </ul>
    </Notice>
  );
}
