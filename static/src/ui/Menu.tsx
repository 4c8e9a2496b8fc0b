import type { LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";

interface Props {
  trigger: ReactNode;
  side?: "right";
  /** Its items may move the focus, which the trigger must then not take back. */
  movesFocus?: boolean;
  children: ReactNode;
}

function unlessMoved(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault();
}

export function Menu({ trigger, side, movesFocus, children }: Props) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu nokey"
          side={side}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          onCloseAutoFocus={movesFocus ? unlessMoved : undefined}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  icon: LucideIcon;
  danger?: boolean;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, onSelect, children }: ItemProps) {
  return (
    <DropdownMenu.Item className="menu-item row" data-danger={danger} onSelect={onSelect}>
      <Icon />
      {children}
    </DropdownMenu.Item>
  );
}
