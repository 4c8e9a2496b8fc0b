import { Check, Copy } from "lucide-react";
import { useRef, useState } from "react";
import { Button } from "./Button";
import "./copyable.css";

const SAID_FOR_MS = 2000;

/** Text to be pasted elsewhere, exactly as it stands. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const shown = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState(false);

  async function copy() {
    // Browsers keep the clipboard API from pages served over plain HTTP, as on an office network.
    if (isSecureContext) await navigator.clipboard.writeText(text);
    else if (!copySelection(shown.current as Node)) return;
    setCopied(true);
    setTimeout(() => setCopied(false), SAID_FOR_MS);
  }

  return (
    <div className="copyable" role="group" aria-label={label}>
      <pre ref={shown} className="prose grow">
        {text}
      </pre>
      <Button small icon={copied ? Check : Copy} aria-live="polite" onClick={() => void copy()}>
        {copied ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}

function copySelection(node: Node): boolean {
  getSelection()?.selectAllChildren(node);
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return document.execCommand("copy");
}
