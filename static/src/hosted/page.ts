// What the server tells a hosted page, and the page's calls back to it.

import { ApiError, csrfToken } from "../api/client";
import type { components } from "../api/schema";

export type FileReference = components["schemas"]["FileOut"];

/** A message or a filled-in form, and how its reply stands. */
export interface Turn {
  key: string;
  state: "working" | "waiting" | "done" | "failed";
  text?: string;
  attachments?: FileReference[];
  reply?: string;
  output?: unknown;
}

export interface PageFacts {
  type: "form" | "chat" | "closed";
  title: string;
  description: string | null;
  user?: string | null;
  inputSchema?: unknown;
  /** Null if the output is not shown. */
  outputSchema?: unknown;
  takesFiles?: boolean;
  thread?: string | null;
  turns?: Turn[];
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"))
    .join("")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

export async function call(path: string, body?: BodyInit, signal?: AbortSignal): Promise<Response> {
  const options = { method: body ? "POST" : "GET", body, signal, headers: { "X-CSRFToken": csrfToken() } };
  const response = await fetch(location.pathname + path, options).catch(() => {
    throw new ApiError(0, { detail: "There is no connection. Try again in a moment." });
  });
  if (response.ok) return response;
  const fallback = { detail: "That did not work. Reload the page and try again." };
  throw new ApiError(response.status, (await response.json().catch(() => fallback)) as typeof fallback);
}

export async function upload(file: File): Promise<FileReference> {
  const form = new FormData();
  form.set("file", file);
  return (await (await call("/files", form)).json()) as FileReference;
}
