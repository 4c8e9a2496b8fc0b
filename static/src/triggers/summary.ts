import { KINDS, type Trigger } from "./model";

export const SIGNATURES = { github: "GitHub", stripe: "Stripe", standard: "Standard Webhooks" };

function factsOf({ settings, times }: Trigger): unknown[] {
  switch (settings.type) {
    case "webhook":
      return [
        settings.signature && `${SIGNATURES[settings.signature]} signature`,
        settings.reply && "replies with the output",
      ];
    case "schedule":
      return [times?.words, settings.timeZone];
    case "mail":
      return [
        `from ${settings.allowedSenders.includes("*") ? "anyone" : settings.allowedSenders.join(", ")}`,
        settings.repliesOnly && "replies only",
      ];
    default:
      return [settings.public ? "for anyone with the link" : "for people who are signed in"];
  }
}

export const summaryOf = (trigger: Trigger) =>
  [KINDS[trigger.settings.type].title, ...factsOf(trigger)].filter(Boolean).join(" · ");
