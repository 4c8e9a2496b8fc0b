import { useEffect, type ReactNode } from "react";

export function usePageTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Flowyard`;
  }, [title]);
}

interface Props {
  title: string;
  beside?: ReactNode;
  lead: ReactNode;
  narrow?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, beside, lead, narrow, actions, children }: Props) {
  usePageTitle(title);
  return (
    <div className="page">
      <div className="page-column" data-narrow={narrow}>
        <header className="page-header">
          <div>
            <div className="row">
              <h1>{title}</h1>
              {beside}
            </div>
            <p className="faint">{lead}</p>
          </div>
          <div className="row">{actions}</div>
        </header>
        {children}
      </div>
    </div>
  );
}
