import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  name: string;
  /** In place of the name's first letter. */
  icon?: LucideIcon;
  badges?: ReactNode;
  note?: ReactNode;
  children?: ReactNode;
}

export function Row({ name, icon: Icon, badges, note, children }: Props) {
  return (
    <li>
      <span className="access-mark" aria-hidden data-initial={Icon ? undefined : name.charAt(0)}>
        {Icon && <Icon />}
      </span>
      <div className="grow">
        <div className="row access-name">
          <strong className="truncate">{name}</strong>
          {badges}
        </div>
        {note && <p className="faint truncate">{note}</p>}
      </div>
      {children}
    </li>
  );
}
