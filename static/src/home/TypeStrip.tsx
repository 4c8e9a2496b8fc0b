import { useNodeTypes } from "../api/catalogue";
import { Glyph } from "../canvas/Glyph";
import { StepGlyph } from "../playbooks/kinds";

const MOST = 5;

/** The kinds of node in a workflow, as a short chain of their marks. Plain logic says least, so it goes first. */
export function TypeStrip({ names, kind, small }: { names: string[]; kind?: string; small?: boolean }) {
  const known = useNodeTypes().data;
  if (kind === "playbook") {
    return (
      <span className="type-strip" aria-hidden>
        {names.slice(0, MOST).map((name) => (
          <StepGlyph key={name} type={name} small={small} />
        ))}
      </span>
    );
  }
  const types = [...new Set(names)]
    .flatMap((name) => known?.get(name) ?? [])
    .sort((a, b) => Number(a.type === "end") - Number(b.type === "end"));
  const telling = types.toSorted((a, b) => Number(a.family === "logic") - Number(b.family === "logic")).slice(0, MOST);
  return (
    <span className="type-strip" aria-hidden>
      {types
        .filter((type) => telling.includes(type))
        .map((type) => (
          <Glyph key={type.type} type={type} small={small} />
        ))}
    </span>
  );
}
