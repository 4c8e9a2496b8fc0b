import { diffWordsWithSpace } from "diff";
import { stringify } from "yaml";
import { withKey, type JsonMap } from "../../document/model";
import { pathText, type FieldChange } from "./entries";

// Past this many edits, marking words takes long and shows nothing useful.
const MOST_EDITS = 400;

export const yamlOf = (value: unknown) => stringify(value, { lineWidth: 0 }).trimEnd();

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
  // Text is shown bare only beside other text, so that "1" and 1 still look different.
  const isText = [before, after].every((value) => value === null || (typeof value === "string" && value !== ""));
  const [then, now] = [before, after].map((value) => (isText && typeof value === "string" ? value : yamlOf(value))) as [
    string,
    string,
  ];
  const parts = change === "changed" ? diffWordsWithSpace(then, now, { maxEditLength: MOST_EDITS }) : undefined;
  return (
    <>
      {change !== "added" && (
        <pre className="field-value prose" data-change="removed">
          {parts?.map(
            ({ added, removed, value }, index) => !added && (removed ? <del key={index}>{value}</del> : value),
          ) ?? then}
        </pre>
      )}
      {change !== "removed" && (
        <pre className="field-value prose" data-change="added">
          {parts?.map(
            ({ added, removed, value }, index) => !removed && (added ? <ins key={index}>{value}</ins> : value),
          ) ?? now}
        </pre>
      )}
    </>
  );
}
