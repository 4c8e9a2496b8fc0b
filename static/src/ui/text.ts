export const count = (amount: number, noun: string) => `${amount.toLocaleString()} ${noun}${amount === 1 ? "" : "s"}`;

/** `maxSteps` and `max_steps` become "Max steps". */
export function sentence(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

/** A Markdown description where only plain text is shown. */
export const withoutMarks = (text: string) => text.replace(/`|\*\*|^#+ /gm, "");

export function duration(from: string, to: string): string {
  const ms = Math.max(0, Date.parse(to) - Date.parse(from));
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 3_600_000) return `${Math.round(ms / 60_000)} min`;
  return `${(ms / 3_600_000).toFixed(1)} h`;
}
