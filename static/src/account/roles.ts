import { ROLES, useMe } from "../api/catalogue";

export type Role = (typeof ROLES)[number];

/** Whether the user has a role or a higher one. No, until that is known. */
export function useHasRole(): (role: Role) => boolean {
  const own = useMe().data?.role;
  return (role) => own !== undefined && ROLES.indexOf(own) >= ROLES.indexOf(role);
}
