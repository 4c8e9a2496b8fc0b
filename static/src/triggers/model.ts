import { useMutation, useQueryClient } from "@tanstack/react-query";
import { CalendarClock, Mail, MessagesSquare, TextCursorInput, Webhook, type LucideIcon } from "lucide-react";
import { body, client } from "../api/client";
import type { components } from "../api/schema";

type Schemas = components["schemas"];

export type Trigger = Schemas["TriggerOut"];
export type Delivery = Schemas["DeliveryOut"];
export type Settings = Schemas["TriggerIn"];
export type Kind = Settings["type"];

export const ONE = "/api/v1/deployments/{name}/triggers/{trigger}";

export const KINDS: Record<Kind, { title: string; icon: LucideIcon; pitch: string }> = {
  webhook: { title: "Webhook", icon: Webhook, pitch: "Another service posts to a secret URL." },
  schedule: { title: "Schedule", icon: CalendarClock, pitch: "At set times, in your time zone." },
  mail: { title: "Mail", icon: Mail, pitch: "Someone writes to an address." },
  form: { title: "Form", icon: TextCursorInput, pitch: "Someone fills in a hosted form." },
  chat: { title: "Chat", icon: MessagesSquare, pitch: "Someone talks on a hosted page." },
};

export const paramsOf = ({ deployment, name }: Pick<Trigger, "deployment" | "name">) => ({
  params: { path: { name: deployment, trigger: name } },
});

export const anchorOf = (trigger: Trigger) => `trigger-${trigger.name}`;

export const putTrigger = (which: Pick<Trigger, "deployment" | "name">, settings: Settings) =>
  body(client.PUT(ONE, { ...paramsOf(which), body: settings }));

/** A change after which everything about triggers is read again. */
export function useChange<Result>(change: () => Promise<Result>, then?: (result: Result) => void) {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: change,
    async onSuccess(result) {
      await queries.invalidateQueries({ queryKey: ["triggers"] });
      then?.(result);
    },
  });
}

export function inZone(moment: string, timeZone = "UTC"): string {
  const day = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
  const time = { hour: "2-digit", minute: "2-digit", timeZoneName: "short" } as const;
  return new Date(moment).toLocaleString("en-GB", { ...day, ...time, timeZone });
}
