import { Pin, Sparkles } from "lucide-react";
import { useMe, useVocabulary } from "../api/catalogue";
import { allNodes, asMap, asText, type JsonMap } from "../document/model";
import { ConnectModelLink } from "../setup/ConnectModel";
import { PinText } from "./PinText";

const GENERAL = "general";

/** Says, before a run finds out, that an agent has no model or that pins stand in for nodes. */
export function ModelBanner({ document, pinned }: { document: JsonMap; pinned: string[] }) {
  const configured = useVocabulary()?.modelRoles;
  const isAdmin = useMe().data?.role === "admin";
  const lacking = allNodes(document)
    .filter(({ id, type }) => type === "agent-request" && !pinned.includes(id))
    .map(({ model }) => asText(asMap(model).role) || GENERAL)
    .filter((role) => configured && !configured.includes(role));
  if (lacking.length > 0) {
    return (
      <p className="floating pin-banner" data-tone="warning">
        <Sparkles />
        {lacking.includes(GENERAL) ? (
          <span>
            No model is set up, so agents cannot run. <ConnectModelLink />
          </span>
        ) : (
          <span>
            No model has the role <code>{lacking[0]}</code>.{" "}
            {isAdmin ? (
              <a className="link" href="/admin/connections/modelrole/add/">
                Add the role
              </a>
            ) : (
              "An admin can add it."
            )}
          </span>
        )}
      </p>
    );
  }
  if (pinned.length === 0) return null;
  return (
    <p className="floating pin-banner" data-tone="pinned">
      <Pin />
      <PinText document={document} pinned={pinned} />
    </p>
  );
}
