import { withKey, type JsonMap } from "../../document/model";
import { pathText, type FieldChange } from "./entries";
import { marked, textsOf, yamlOf } from "./marking";

export function FieldChanges({ changes }: { changes: FieldChange[] }) {
  return (
    <dl className="field-changes">
      {changes.map((change) => (
        <div key={pathText(change.path)}>
          <dt className="data-key">{pathText(change.path)}</dt>
          <dd>
            <Values {...change} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A whole node or connection. A body is left to the canvas. */
export function Settings({ of: node, change }: { of: JsonMap; change?: FieldChange["change"] }) {
  return (
    <pre className="field-value prose" data-change={change}>
      {yamlOf(withKey(node, "body", undefined))}
    </pre>
  );
}

function Values({ change, before, after }: FieldChange) {
  const texts = textsOf(before, after);
  const [then, now] = change === "changed" ? marked(texts) : texts;
  return (
    <>
      {change !== "added" && (
        <pre className="field-value prose" data-change="removed">
          {then}
        </pre>
      )}
      {change !== "removed" && (
        <pre className="field-value prose" data-change="added">
          {now}
        </pre>
      )}
    </>
  );
}
