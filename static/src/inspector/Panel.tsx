import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/Button";
import "./panel.css";

interface HeaderProps {
  icon: ReactNode;
  title: string;
  subtitle: ReactNode;
  actions?: ReactNode;
  onClose: () => void;
}

interface Props extends HeaderProps {
  /** Names the panel for assistive technology, where its title is the user's own text. */
  name?: string;
  wide?: boolean;
  /** Above the scrolling part. */
  bar?: ReactNode;
  /** Below the scrolling part, where it can come and go without moving the field being typed in. */
  footer?: ReactNode;
  children: ReactNode;
}

/** The panel beside the canvas. React Flow leaves alone the keys pressed inside `nokey`, so Backspace here is safe. */
export function Panel({ name, wide, bar, footer, children, ...header }: Props) {
  return (
    <aside className="panel nokey" data-wide={wide} aria-label={name ?? header.title}>
      <PanelHeader {...header} />
      {bar && <div className="panel-bar row">{bar}</div>}
      <div className="panel-body stack">{children}</div>
      <footer className="panel-footer stack tight">{footer}</footer>
    </aside>
  );
}

export function PanelHeader({ icon, title, subtitle, actions, onClose }: HeaderProps) {
  return (
    <header className="panel-header row">
      <span className="panel-icon">{icon}</span>
      <div className="grow">
        <h2 className="truncate">{title}</h2>
        <p className="truncate">{subtitle}</p>
      </div>
      {actions}
      <IconButton label="Close panel" icon={X} onClick={onClose} />
    </header>
  );
}
