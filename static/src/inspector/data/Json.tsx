import { Copy } from "lucide-react";
import { useMemo } from "react";
import { toast } from "sonner";
import { Button } from "../../ui/Button";
import { count } from "../../ui/text";
import { Rows } from "./Rows";

// A long line is cut into several rows, so that no one row is slow to draw.
const ROW = /[^\n]{1,2000}/gu;
const PARTS = /^(\s*)("(?:[^"\\]|\\.)*": )?(.*)$/s;

export function Json({ label, value }: { label: string; value: unknown }) {
  const text = useMemo(() => JSON.stringify(value ?? null, null, 2), [value]);
  const lines = useMemo(() => text.match(ROW) ?? [], [text]);

  function row(index: number) {
    const [, indent, key, rest = ""] = PARTS.exec(lines[index] ?? "") ?? [];
    return (
      <>
        {indent}
        <span className="faint">{key}</span>
        <span className={/^(-?\d[\d.e+-]*|true|false|null),?$/.test(rest) ? "data-literal" : undefined}>{rest}</span>
      </>
    );
  }

  async function copy() {
    await navigator.clipboard.writeText(text);
  }

  return (
    <>
      <div className="data-bar row">
        <span className="faint grow">{count(text.length, "character")}</span>
        <Button
          look="quiet"
          small
          icon={Copy}
          onClick={() => toast.promise(copy(), { success: "Copied", error: "The browser does not allow copying here" })}
        >
          Copy
        </Button>
      </div>
      <Rows className="json" label={label} count={lines.length} rowHeight={20} row={row} />
    </>
  );
}
