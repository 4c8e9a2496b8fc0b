export const count = (amount: number, noun: string) => `${amount.toLocaleString()} ${noun}${amount === 1 ? "" : "s"}`;

/** `maxSteps` and `max_steps` become "Max steps". */
export function sentence(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

/** A Markdown description where only plain text is shown. */
export const withoutMarks = (text: string) => text.replace(/`|\*\*|^#+ /gm, "");

/** As much of a description as one line can show. */
export const gistOf = (description: string) => withoutMarks(description.slice(0, 300));

export function duration(from: string, to: string): string {
  const ms = Math.max(0, Date.parse(to) - Date.parse(from));
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 3_600_000) return `${Math.round(ms / 60_000)} min`;
  return `${(ms / 3_600_000).toFixed(1)} h`;
}

/** A moment as a `datetime-local` input holds it, in the browser's time zone. Empty if it is no moment. */
export function asLocalInput(text: string): string {
  const moment = new Date(text);
  const local = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000);
  return Number.isNaN(local.getTime()) ? "" : local.toISOString().slice(0, 16);
}
