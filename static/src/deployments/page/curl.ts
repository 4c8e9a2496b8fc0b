import { sample } from "openapi-sampler";
import { asList, type JsonMap } from "../../document/model";

const WAIT_SECONDS = 30;

/** One word for a POSIX shell, whatever the text holds. */
const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** Optional fields are left out, unless there are no others to show. */
export function exampleOf(schema: JsonMap): unknown {
  try {
    return sample(schema, { skipNonRequired: asList(schema.required).length > 0, quiet: true }, schema) ?? {};
  } catch {
    // The sampler follows only references that are JSON pointers.
    return {};
  }
}

export function curlLine(deployment: string, inputSchema: JsonMap | null): string {
  return [
    `curl ${quoted(`${location.origin}/api/v1/deployments/${deployment}/runs?wait=${WAIT_SECONDS}`)}`,
    `-H "Authorization: Bearer $FLOWYARD_TOKEN"`,
    `-H 'Content-Type: application/json'`,
    `-d ${quoted(JSON.stringify({ input: exampleOf(inputSchema ?? {}) }))}`,
  ].join(" \\\n  ");
}
