import createClient from "openapi-fetch";
import type { paths } from "./schema";
import type { Problem } from "./types";
import { WORKSPACE } from "./workspace";

interface ProblemDocument extends Record<string, unknown> {
  code?: string;
  detail?: string;
  problems?: Problem[];
}

/** A refusal by the server, or status 0 when no answer came. */
export class ApiError extends Error {
  readonly code: string | undefined;
  readonly problems: Problem[];

  constructor(
    readonly status: number,
    readonly document: ProblemDocument,
  ) {
    super(document.detail ?? `The server answered with status ${status}.`);
    this.code = document.code;
    this.problems = document.problems ?? [];
  }

  /** Whether the same request may succeed later. */
  get isPassing(): boolean {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export const csrfToken = () => /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";

export const ownHeaders = () => ({ "X-CSRFToken": csrfToken(), "Flowyard-Workspace": WORKSPACE });

export const client = createClient<paths>();

client.use({
  onRequest({ request }) {
    for (const [name, value] of Object.entries(ownHeaders())) request.headers.set(name, value);
  },
  async onResponse({ response }) {
    if (response.ok) return;
    if (response.status === 401) {
      location.assign(`/accounts/login/?next=${encodeURIComponent(location.pathname + location.search)}`);
    }
    // A proxy's error page is not a problem document.
    throw new ApiError(response.status, (await response.json().catch(() => ({}))) as ProblemDocument);
  },
  onError: () => new ApiError(0, { detail: "The server cannot be reached." }),
});

/** The body of a call. Failures have been thrown by then. */
export async function body<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}
