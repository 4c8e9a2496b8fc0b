import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/Button";
import "./panel.css";

interface Props {
  /** Names the panel for assistive technology, where its title is the user's own text. */
  name?: string;
  icon: ReactNode;
  title: string;
  subtitle: ReactNode;
  wide?: boolean;
  actions?: ReactNode;
  /** Below the scrolling part, where it can come and go without moving the field being typed in. */
  footer?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** The panel beside the canvas. React Flow leaves alone the keys pressed inside `nokey`, so Backspace here is safe. */
export function Panel({ name, icon, title, subtitle, wide, actions, footer, onClose, children }: Props) {
  return (
    <aside className="panel nokey" data-wide={wide} aria-label={name ?? title}>
      <header className="row">
        <span className="panel-icon">{icon}</span>
        <div className="grow">
          <h2 className="truncate">{title}</h2>
          <p className="truncate">{subtitle}</p>
        </div>
        {actions}
        <IconButton label="Close panel" icon={X} onClick={onClose} />
      </header>
      <div className="panel-body stack">{children}</div>
      {footer && <footer className="stack tight">{footer}</footer>}
    </aside>
  );
}
