import { GitFork } from "lucide-react";
import { asText } from "../document/model";
import { Ago } from "../ui/Ago";
import { Data } from "../ui/Data";
import { Fold } from "../ui/Fold";
import { Notice } from "../ui/Notice";
import { count } from "../ui/text";

/** In a fork: what the run that it came from already did at this node. */
export function Original({ calls }: { calls: Record<string, unknown>[] }) {
  if (calls.length === 0) {
    return <Notice icon={GitFork}>This run is a fork. The original run sent nothing at this step.</Notice>;
  }
  return (
    <Notice tone="warning" icon={GitFork}>
      <section className="stack tight" aria-label="What the original run did">
        <p>
          <strong>This run is a fork, and the original already sent {count(calls.length, "call")} here.</strong>{" "}
          Approving sends another.
        </p>
        {calls.map(({ tool, method, url, at, ...exchange }, index) => (
          <Fold
            key={index}
            startOpen={calls.length === 1}
            summary={
              <span className="prose">
                <code>{tool ? asText(tool) : `${asText(method)} ${asText(url)}`}</code>{" "}
                {typeof at === "string" && <Ago at={at} />}
              </span>
            }
          >
            <Data value={exchange} />
          </Fold>
        ))}
      </section>
    </Notice>
  );
}
