import { useMe } from "../api/catalogue";

const ROLES = ["viewer", "approver", "editor", "deployer", "admin"] as const;

export type Role = (typeof ROLES)[number];

/** Whether the user has a role or a higher one. No, until that is known. */
export function useHasRole(): (role: Role) => boolean {
  const own = useMe().data?.role;
  return (role) => own !== undefined && ROLES.indexOf(own) >= ROLES.indexOf(role);
}
