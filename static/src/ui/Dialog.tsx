import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Failure } from "./Notice";

interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, description, wide, onClose, children }: DialogProps) {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content className="dialog nokey" data-wide={wide}>
          <header>
            <Radix.Title>{title}</Radix.Title>
            <Radix.Description className="faint">{description}</Radix.Description>
          </header>
          {children}
          <Radix.Close asChild>
            <Button look="quiet" small icon={X} aria-label="Close" data-corner />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormDialogProps extends Omit<DialogProps, "children"> {
  verb: string;
  /** The button that leaves things as they are. */
  refusal?: string;
  look?: "primary" | "danger";
  action: { mutate: () => void; isPending: boolean; error: Error | null };
  children?: ReactNode;
}

/** A dialog that ends in one action, and shows why if that fails. */
export function FormDialog({
  verb,
  refusal = "Cancel",
  look = "primary",
  action,
  children,
  ...dialog
}: FormDialogProps) {
  return (
    <Dialog {...dialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action.mutate();
        }}
      >
        <div className="dialog-body stack">
          {children}
          {action.error && <Failure error={action.error} />}
        </div>
        <footer className="row">
          <Button onClick={dialog.onClose}>{refusal}</Button>
          <Button type="submit" look={look} data-enter-submits busy={action.isPending}>
            {verb}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
