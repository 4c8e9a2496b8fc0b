import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Data } from "../ui/Data";

interface Props {
  tool: string | null;
  value: unknown;
  action?: ReactNode;
  /** Shown in place of the arguments. */
  editor?: ReactNode;
}

/** The exact call that a request is about. */
export function Call({ tool, value, action, editor }: Props) {
  if (!tool && value == null) return null;
  return (
    <section className="call" aria-label="Call">
      <h4 className="row">
        <Wrench />
        <code className="grow prose">{tool ?? "Arguments"}</code>
        {action}
      </h4>
      {editor ? <div className="call-editor">{editor}</div> : value != null && <Data value={value} unfolded />}
    </section>
  );
}
