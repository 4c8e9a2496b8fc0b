import { useHasRole } from "../account/roles";
import { Notice } from "../ui/Notice";
import type { Obstacle } from "./queries";

export function Obstacles({ problems }: { problems: Obstacle[] }) {
  const isAdmin = useHasRole()("admin");
  if (problems.length === 0) return null;
  return (
    <ul className="stack tight" aria-label="Problems">
      {problems.map(({ severity, message, fix }) => (
        <li key={message}>
          <Notice tone={severity === "error" ? "danger" : "warning"}>
            <strong>{message}</strong> {fix}{" "}
            {isAdmin && fix.includes("admin site") && (
              <a className="inline-link" href="/admin/" target="_blank">
                Open it
              </a>
            )}
          </Notice>
        </li>
      ))}
    </ul>
  );
}
