import { BookOpen } from "lucide-react";
import { useState } from "react";
import { useMayEdit } from "../api/catalogue";
import { Markdown } from "../chat/Markdown";
import { asList, asText, withKey } from "../document/model";
import { useDraft, useSession } from "../editor/session";
import { Panel } from "../inspector/Panel";
import { TextField } from "../ui/TextField";
import { Area } from "./fields";

export function DetailsPanel() {
  const { editor, show } = useSession();
  const document = useDraft((draft) => draft.document);
  // Kept while it is typed, or a comma would vanish before the next word came.
  const [typed, setTyped] = useState<string>();
  const set = (field: string, value: string | string[]) =>
    editor.replace(withKey(document, field, value.length > 0 ? value : undefined), field);
  const description = asText(document.description);

  function categorise(text: string) {
    setTyped(text);
    set("categories", [...new Set(text.split(",").map((each) => each.trim()))].filter(Boolean));
  }

  return (
    <Panel icon={<BookOpen />} title="Details" subtitle={asText(document.name)} onClose={() => show(undefined)}>
      <fieldset className="stack" disabled={!useMayEdit()}>
        <TextField label="Title" value={asText(document.title)} onChange={(text) => set("title", text)} />
        <TextField
          label="Categories"
          hint="Separated by commas."
          value={typed ?? asList(document.categories).map(asText).join(", ")}
          onChange={categorise}
          onBlur={() => setTyped(undefined)}
        />
        <Area
          label="Description"
          hint="Markdown. Agents choose a playbook by this, so say what it is for and when to use it."
          value={description}
          onChange={(text) => set("description", text)}
        />
      </fieldset>
      {description && (
        <section className="stack tight" aria-label="Preview">
          <h3 className="caption">Preview</h3>
          <Markdown text={description} />
        </section>
      )}
    </Panel>
  );
}
