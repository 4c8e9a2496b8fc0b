import { FilePen, FlaskConical, Upload } from "lucide-react";
import { Section } from "../shell/Section";
import { Button } from "../ui/Button";
import { Empty } from "../ui/States";
import type { SavedCase } from "./queries";
import { RunChoices } from "./RunChoices";
import type { Begin } from "./TaskDialog";

interface Props {
  workflow: string;
  begin: Begin;
  onSaved: (saved: SavedCase) => unknown;
}

export function NoTests({ workflow, begin, onSaved }: Props) {
  const others = begin && (
    <>
      <Button icon={FilePen} onClick={() => begin({ kind: "write" })}>
        Write a case
      </Button>
      <Button icon={Upload} onClick={() => begin({ kind: "import" })}>
        Import a test file
      </Button>
    </>
  );
  return (
    <div className="page">
      <div className="page-column" data-narrow>
        <Empty icon={FlaskConical} title="No tests yet" action={others}>
          Tests play the draft with models, tools and people mocked, so they cost nothing. They must pass before it is
          published.
        </Empty>
        {begin && (
          <Section title="Start from a run" lead="Its replies and answers become mocks, and its result is expected.">
            <RunChoices workflow={workflow} onSaved={onSaved} />
          </Section>
        )}
      </div>
    </div>
  );
}
