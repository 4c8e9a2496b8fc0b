import { FileCode } from "lucide-react";
import { lazy, Suspense, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { useMayEdit } from "../api/catalogue";
import { useAttention, useDraft, useSession } from "../editor/session";
import { Panel } from "../inspector/Panel";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Unloaded } from "../ui/States";
import "./drafts.css";
import { YamlSync } from "./yamlSync";
import type { YamlHandle } from "./YamlText";

const YamlText = lazy(() => import("./YamlText"));
const MOST_LISTED = 50;

export function YamlPanel() {
  const { editor, show } = useSession();
  const [sync] = useState(() => new YamlSync(editor));
  const { text, remarks, error } = useStore(sync.store);
  const isTyped = useDraft(({ typed }) => !!typed);
  const mayEdit = useMayEdit();
  const handle = useRef<YamlHandle>(null);
  useEffect(() => sync.open(), [sync]);
  const selected = useAttention(({ selection }) => selection.at(-1));
  useEffect(() => {
    if (selected) handle.current?.reveal(selected);
  }, [selected]);

  const footer = (error ?? remarks.length > 0) && (
    <>
      {error && (
        <Notice tone="warning">
          <div className="row" role="alert">
            <p className="grow">
              {remarks.length === 0 && `${error.message} `}
              {isTyped && "This text is kept, but not applied yet."}
            </p>
            {isTyped && (
              <Button small onClick={() => editor.store.setState({ typed: undefined })}>
                Discard text
              </Button>
            )}
          </div>
        </Notice>
      )}
      <ul className="yaml-remarks" aria-label="Problems in the YAML">
        {remarks.slice(0, MOST_LISTED).map(({ line, severity, message, fix }, index) => (
          <li key={index} data-tone={severity === "error" ? "danger" : "warning"}>
            <button type="button" onClick={() => handle.current?.goTo(line ?? 1)}>
              <strong>Line {line ?? 1}</strong>
              <span>
                {message} <span className="faint">{fix}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
  const loading = <Unloaded queries={[]} />;
  return (
    <Panel
      wide
      icon={<FileCode />}
      title="YAML"
      subtitle="The same draft as the canvas. Comments are not kept."
      footer={footer}
      onClose={() => show(undefined)}
    >
      <Suspense fallback={loading}>
        {text === undefined ? loading : <YamlText ref={handle} sync={sync} readOnly={!mayEdit} />}
      </Suspense>
    </Panel>
  );
}
