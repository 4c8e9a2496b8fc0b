import { LoaderCircle, type LucideIcon } from "lucide-react";
import { Tooltip } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "primary" | "danger" | "quiet";
  small?: boolean;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ look, small, icon: Icon, busy, disabled, children, ...rest }: ButtonProps) {
  const classes = ["button", look, small && "small", children === undefined && "square"];
  return (
    <button type="button" className={classes.filter(Boolean).join(" ")} disabled={busy || disabled} {...rest}>
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return (
    <Tip text={label}>
      <Button look="quiet" aria-label={label} {...rest} />
    </Tip>
  );
}

export function Tip({ text, side, children }: { text: string; side?: "right"; children: ReactNode }) {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>{children}</Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="tip" side={side} sideOffset={6} collisionPadding={8}>
          {text}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

export const Spinner = () => <LoaderCircle className="spin" />;
