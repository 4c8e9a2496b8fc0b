import { Archive, Download, FileCode, TriangleAlert } from "lucide-react";
import { useStore } from "zustand";
import { useMayEdit } from "../api/catalogue";
import { nounOf } from "../document/model";
import { useAttention, useSession } from "../editor/session";
import { downloadUnsaved } from "../editor/stash";
import { useSetArchived } from "../home/actions";
import { Button } from "../ui/Button";
import { Banner } from "./Banner";
import { Conflicts } from "./Conflicts";

export function Banners() {
  const { editor, show } = useSession();
  const { status, reason = "", saved, document, typed, isAtRisk, isDeleted } = useStore(editor.store);
  const showsYaml = useAttention(({ view }) => view === "yaml");
  const setArchived = useSetArchived(saved.name);
  const mayEdit = useMayEdit();
  const download = (
    <Button small icon={Download} onClick={() => downloadUnsaved(saved.name, document)}>
      Download
    </Button>
  );
  if (isDeleted) {
    return (
      <Banner
        tone="danger"
        icon={TriangleAlert}
        title={`This ${nounOf(document)} has been deleted.`}
        actions={download}
      >
        To go on with it, download what you see and import that.
      </Banner>
    );
  }
  const button = (text: string, onClick: () => unknown) => (
    <Button small onClick={onClick}>
      {text}
    </Button>
  );
  const whenRefused = (
    <>
      {download}
      {button("Discard my edits", () => editor.replace(saved.document))}
      {button("Try again", () => editor.save())}
    </>
  );
  return (
    <>
      {saved.archived && (
        <Banner
          tone="neutral"
          icon={Archive}
          title={`This ${nounOf(document)} is archived.`}
          actions={mayEdit && button("Restore", () => setArchived(false))}
        >
          It is left out of the list and the picker.
        </Banner>
      )}
      {status === "refused" && (
        <Banner icon={TriangleAlert} title={reason} actions={whenRefused}>
          Your edits are kept here, but not saved.
        </Banner>
      )}
      {isAtRisk && status !== "saving" && (
        <Banner icon={TriangleAlert} title="Keep this tab open." actions={download}>
          The browser has no room for a copy of your unsaved edits.
        </Banner>
      )}
      <Conflicts />
      {typed && !showsYaml && (
        <Banner icon={FileCode} title="Some YAML is not applied yet." actions={button("Open YAML", () => show("yaml"))}>
          It is kept until you mend or discard it.
        </Banner>
      )}
    </>
  );
}
