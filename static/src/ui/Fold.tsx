import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

interface Props {
  summary: ReactNode;
  startOpen?: boolean;
  className?: string;
  children: ReactNode;
}

/** A disclosure whose content costs nothing while it is closed. */
export function Fold({ summary, startOpen = false, className = "", children }: Props) {
  const [open, setOpen] = useState(startOpen);
  return (
    <details className={`fold ${className}`} open={open}>
      <summary
        onClick={(event) => {
          event.preventDefault();
          setOpen(!open);
        }}
      >
        <ChevronRight className="fold-arrow" />
        {summary}
      </summary>
      {open && <div className="fold-body">{children}</div>}
    </details>
  );
}
