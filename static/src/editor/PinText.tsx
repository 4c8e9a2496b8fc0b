import { asMap, type JsonMap } from "../document/model";
import { ConnectModelLink } from "../setup/ConnectModel";

/** Says what stands in for the pinned nodes, and how to make them real. */
export function PinText({ document, pinned }: { document: JsonMap; pinned: string[] }) {
  const lacksModel = pinned.some((id) => asMap(asMap(document.pins)[id]).unlessModel);
  const subject = pinned.length === 1 ? "1 node uses" : `${pinned.length} nodes use`;
  if (!lacksModel) return <span>{subject} pinned output in test runs.</span>;
  return (
    <span>
      No model is set up, so {subject} pinned output. <ConnectModelLink />
    </span>
  );
}
