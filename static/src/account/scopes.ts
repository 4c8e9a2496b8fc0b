import type { Role } from "./roles";

/** `role` is the least that can make use of it. A deployment may let anyone run it. */
export const SCOPES: Record<string, { role: Role; text: string }> = {
  run: { role: "viewer", text: "Start runs of deployments, and follow, signal and cancel its own" },
  read: { role: "viewer", text: "Read workflows, deployments, runs and the inbox" },
  answer: { role: "approver", text: "Read, and answer requests in the inbox" },
  edit: { role: "editor", text: "Read, and edit, test and publish workflows" },
  deploy: { role: "deployer", text: "Read, and deploy, pause and roll back" },
  admin: { role: "admin", text: "Read, and do what only admins may" },
};
