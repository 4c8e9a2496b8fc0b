import { GitMerge } from "lucide-react";
import { useState } from "react";
import { asMap, asText, isMap, labelOf, nounOf, type DocumentNode, type JsonMap } from "../document/model";
import { useDraft, useSession } from "../editor/session";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { count, sentence } from "../ui/text";
import { Banner } from "./Banner";
import { isNodePath, valueAt, type Path } from "./parts";

const LONGEST_SHOWN = 20_000;

export function Conflicts() {
  const conflicts = useDraft((draft) => draft.conflicts);
  return conflicts.length > 0 && <OpenConflicts conflicts={conflicts} />;
}

function OpenConflicts({ conflicts }: { conflicts: Path[] }) {
  const { editor } = useSession();
  const [choosing, setChoosing] = useState(false);
  const review = (
    <Button small look="primary" onClick={() => setChoosing(true)}>
      Review
    </Button>
  );
  return (
    <>
      <Banner
        icon={GitMerge}
        title={`${count(conflicts.length, "conflict")} with changes made elsewhere.`}
        actions={review}
      >
        Both sides are kept until you choose. Your other edits are saved as usual.
      </Banner>
      {choosing && (
        <Dialog
          wide
          title="Choose what to keep"
          description="These were changed both here and elsewhere. A choice can be undone."
          onClose={() => setChoosing(false)}
        >
          <ul className="dialog-body stack">
            {conflicts.map((path) => (
              <Conflict key={JSON.stringify(path)} path={path} />
            ))}
          </ul>
          {conflicts.length > 1 && (
            <footer className="row">
              <Button onClick={() => editor.choose("mine", conflicts)}>Keep all of mine</Button>
              <Button onClick={() => editor.choose("theirs", conflicts)}>Keep all of theirs</Button>
            </footer>
          )}
        </Dialog>
      )}
    </>
  );
}

function Conflict({ path }: { path: Path }) {
  const { editor } = useSession();
  const sides = { mine: useDraft(({ document }) => document), theirs: useDraft(({ saved }) => saved.document) };
  const place = placeOf(path, sides.theirs, sides.mine);
  return (
    <li className="conflict" aria-label={place}>
      <h3 className="prose">{place}</h3>
      {(["mine", "theirs"] as const).map((side) => (
        <div key={side} className="conflict-side">
          <div className="row">
            <span className="caption grow">{sentence(side)}</span>
            <Button small onClick={() => editor.choose(side, [path])}>
              Keep {side}
            </Button>
          </div>
          <Value value={valueAt(sides[side], path)} />
        </div>
      ))}
    </li>
  );
}

function Value({ value }: { value: unknown }) {
  if (value === undefined) return <p className="faint">Deleted</p>;
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return (
    <pre className="prose" tabIndex={0}>
      {text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text}
    </pre>
  );
}

/** Such as "Review › Input › title": the innermost node, then its field. */
function placeOf(path: Path, ...documents: JsonMap[]): string {
  if (path[0] === "layout") return "A sticky note";
  const depth =
    path[0] === "steps" && path.length > 1 ? 2 : path.findLastIndex((_, at) => isNodePath(path.slice(0, at + 1))) + 1;
  const node = documents.map((document) => valueAt(document, path.slice(0, depth))).find(isMap);
  const [field, ...within] = path.slice(depth);
  const owner =
    depth > 0 && asText(asMap(node).id) ? labelOf(node as DocumentNode) : sentence(nounOf(documents[0] ?? {}));
  return [owner, ...(field === undefined ? [] : [sentence(field)]), ...within].join(" › ");
}
