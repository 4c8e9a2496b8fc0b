import { useEffect, useState } from "react";
import { Link } from "wouter";
import { abandonedKeys, downloadUnsaved, readStash, type Owner } from "../editor/stash";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";

const LOOK_MS = 2000;

/** Edits that a closed tab left behind would otherwise lie unseen until their workflow is next opened. */
export function Unsaved({ owner }: { owner: Owner }) {
  const [keys, setKeys] = useState<string[]>([]);
  useEffect(() => {
    const look = () => void abandonedKeys(owner).then(setKeys);
    // An editor that has just been left is still saving.
    const timer = setInterval(look, LOOK_MS);
    look();
    return () => clearInterval(timer);
  }, [owner]);
  function discard(key: string) {
    if (!confirm("Discard these edits for good?")) return;
    localStorage.removeItem(key);
    setKeys(keys.filter((other) => other !== key));
  }
  return keys.map((key) => {
    const stash = readStash(key);
    return (
      stash && (
        <Notice key={key} tone="warning">
          <div className="row">
            <p className="grow">
              This browser holds edits to <strong>{stash.name}</strong> that are not saved yet.{" "}
              <Link className="link" href={`/workflows/${stash.name}`}>
                Open it to save them
              </Link>
            </p>
            <Button small look="quiet" onClick={() => downloadUnsaved(stash.name, stash.document)}>
              Download
            </Button>
            <Button small look="quiet" onClick={() => discard(key)}>
              Discard
            </Button>
          </div>
        </Notice>
      )
    );
  });
}
