// What is to be deployed, and where.

import type { DeploymentSummary } from "../queries";

export type Mapping = Record<string, string>;

const BUILT_IN = ["std", "workflow"];
const SLUG = /^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$/;

function namesAfter(prefix: string, grants: string[]): string[] {
  return grants.filter((grant) => grant.startsWith(prefix)).map((grant) => grant.slice(prefix.length));
}

/** The names that a version's grants use, before any binding. */
export const rolesIn = (grants: string[]) => namesAfter("model:", grants);
export const toolsetsIn = (grants: string[]) =>
  [...new Set(namesAfter("tool:", grants).map((tool) => tool.replace(/\/.*/, "")))].filter(
    (toolset) => !BUILT_IN.includes(toolset),
  );

/** Without names that this version does not use, which would be refused, or that stand for themselves. */
export const narrowed = (mapping: Mapping, used: string[]): Mapping =>
  Object.fromEntries(Object.entries(mapping).filter(([name, target]) => used.includes(name) && name !== target));

export function freeName(workflow: string, deployments: DeploymentSummary[]): string {
  const stem = workflow.slice(0, 90);
  const taken = new Set(deployments.map(({ name }) => name));
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}

/** Deploying under a name in use would replace what runs there. */
export function faultInNewName(name: string, deployments: DeploymentSummary[]): string | undefined {
  const holder = deployments.find((deployment) => deployment.name === name);
  if (holder) return `That name is taken by a deployment of ${holder.workflow}. Choose another.`;
  return SLUG.test(name) ? undefined : "Use up to 100 letters, digits, - and _, starting with a letter or digit.";
}
