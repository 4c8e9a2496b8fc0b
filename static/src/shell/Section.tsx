import type { ReactNode } from "react";

interface Props {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A titled sheet on a page. */
export function Section({ title, lead, actions, children }: Props) {
  return (
    <section className="sheet page-section" aria-label={title}>
      <header className="row">
        <div className="grow">
          <h2>{title}</h2>
          {lead && <p className="faint">{lead}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}
