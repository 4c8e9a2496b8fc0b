import { Ellipsis, ExternalLink, FlaskConical, Globe, Pencil, RefreshCw, Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { toast } from "sonner";
import { Ago } from "../ui/Ago";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/Copyable";
import { Fold } from "../ui/Fold";
import { Menu, MenuItem } from "../ui/Menu";
import { Badge, Notice } from "../ui/Notice";
import { Deliveries, DeliveryBadge } from "./Deliveries";
import { DeleteDialog, RotateDialog, TestDialog } from "./dialogs";
import { anchorOf, inZone, KINDS, putTrigger, useChange, type Trigger } from "./model";
import { summaryOf } from "./summary";
import { TriggerDialog } from "./TriggerDialog";

export function TriggerCard({ trigger }: { trigger: Trigger }) {
  const { name, settings, problem, times, lastDelivery: last } = trigger;
  const { icon: Icon } = KINDS[settings.type];
  const card = useRef<HTMLElement>(null);
  const isLinked = location.hash === `#${anchorOf(trigger)}`;
  useEffect(() => {
    if (isLinked) card.current?.scrollIntoView({ block: "center" });
  }, [isLinked]);
  const latest = last && (
    <>
      <DeliveryBadge delivery={last} />
      <span className="faint">
        <Ago at={last.at} />
      </span>
    </>
  );
  return (
    <article ref={card} className="trigger sheet" aria-label={name} data-linked={isLinked || undefined}>
      <header>
        <span className="trigger-icon" data-kind={settings.type} data-off={!settings.enabled || undefined}>
          <Icon />
        </span>
        <div className="grow">
          <div className="row">
            <h2 className="truncate">{name}</h2>
            {"public" in settings && settings.public && (
              <Badge tone="warning" icon={Globe}>
                Public
              </Badge>
            )}
            {!settings.enabled && <Badge>Disabled</Badge>}
          </div>
          <p className="faint">{summaryOf(trigger)}</p>
        </div>
        {trigger.canChange && <Actions trigger={trigger} />}
      </header>
      <div className="trigger-body stack tight">
        {trigger.address && <Address trigger={trigger} address={trigger.address} />}
        {settings.type === "schedule" && settings.enabled && (
          <p>
            <span className="faint">Next: </span>
            {times?.next
              .slice(0, 3)
              .map((moment) => inZone(moment, settings.timeZone))
              .join("  ·  ")}
          </p>
        )}
        {problem && <Notice tone="warning">{problem}</Notice>}
      </div>
      <Fold
        className="trigger-deliveries"
        summary={
          <>
            <span className="grow">Recent deliveries</span>
            {latest ?? <span className="faint">None yet</span>}
          </>
        }
      >
        <Deliveries trigger={trigger} />
      </Fold>
    </article>
  );
}

function Address({ trigger: { settings }, address }: { trigger: Trigger; address: string }) {
  return (
    <div className="trigger-address row">
      <Copyable label="Address" text={address} />
      {(settings.type === "form" || settings.type === "chat") && (
        <a className="button" href={address} target="_blank" rel="noreferrer">
          <ExternalLink />
          Open
        </a>
      )}
    </div>
  );
}

function Actions({ trigger }: { trigger: Trigger }) {
  const { settings, deployment } = trigger;
  const [open, setOpen] = useState<"edit" | "test" | "rotate" | "delete">();
  const toggle = useChange(() => putTrigger(trigger, { ...settings, enabled: !settings.enabled }));
  const dialog = { trigger, onClose: () => setOpen(undefined) };
  return (
    <div className="trigger-actions row">
      <input
        className="switch"
        type="checkbox"
        role="switch"
        aria-label="Enabled"
        checked={toggle.isPending ? !settings.enabled : settings.enabled}
        onChange={() => toggle.mutate(undefined, { onError: (error) => toast.error(error.message) })}
      />
      <Button icon={FlaskConical} onClick={() => setOpen("test")}>
        Test
      </Button>
      <Button icon={Pencil} onClick={() => setOpen("edit")}>
        Edit
      </Button>
      <Menu trigger={<Button look="quiet" icon={Ellipsis} aria-label="More" />}>
        {settings.type !== "schedule" && (
          <MenuItem icon={RefreshCw} onSelect={() => setOpen("rotate")}>
            Change the address
          </MenuItem>
        )}
        <MenuItem icon={Trash2} danger onSelect={() => setOpen("delete")}>
          Delete
        </MenuItem>
      </Menu>
      {open === "edit" && <TriggerDialog deployment={deployment} kind={settings.type} {...dialog} />}
      {open === "test" && <TestDialog {...dialog} />}
      {open === "rotate" && <RotateDialog {...dialog} />}
      {open === "delete" && <DeleteDialog {...dialog} />}
    </div>
  );
}
