import { useEffect, useEffectEvent } from "react";
import { toast } from "sonner";
import type { Point } from "../../canvas/geometry";
import { boxesOf } from "../../canvas/survey";
import { count } from "../../ui/text";
import { copyOf } from "./copying";
import { placeFor, type Desk } from "./desk";
import { isWithin } from "./keys";

const loadYaml = () => import("../../document/fragmentText");

/** Tells whether the browser took it. */
export async function copy({ document: workflow, diagram, selection }: Desk): Promise<boolean> {
  const { writeFragment } = await loadYaml();
  const write = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", writeFragment(copyOf(workflow, diagram, selection)));
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("copy", write, true);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Its successor is missing on servers without HTTPS.
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", write, true);
  const boxes = boxesOf(diagram, selection);
  const what = count(boxes.length, boxes.every((box) => "text" in box) ? "note" : "node");
  if (isCopied) toast(`Copied ${what} as YAML`, { id: "clipboard", duration: 1500 });
  else toast.error("The browser did not allow copying.");
  return isCopied;
}

async function paste(desk: Desk, text: string, pointer: Point | undefined): Promise<void> {
  try {
    const { readFragment } = await loadYaml();
    const pasted = desk.commands?.paste(readFragment(text), placeFor(desk, pointer));
    if (!pasted) return;
    desk.select(pasted.ids);
    if (pasted.permitted.length > 0) toast(`Pasted, and permitted ${pasted.permitted.join(", ")}`, { id: "clipboard" });
  } catch (error) {
    // After its first line, a YAML error quotes the text.
    const description = (error as Error).message.split("\n")[0]?.replace(/:$/, ".");
    toast.error("This cannot be pasted on the canvas", { id: "clipboard", description });
  }
}

/** From a menu, for which the browser asks leave to read the clipboard. */
export async function askToPaste(desk: Desk, pointer: Point | undefined): Promise<void> {
  try {
    await paste(desk, await navigator.clipboard.readText(), pointer);
  } catch {
    toast("The browser did not allow reading the clipboard. Paste with the keyboard instead.");
  }
}

export function useClipboard(desk: Desk, pointer: () => Point | undefined): void {
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || !desk.commands || !isWithin("controls")) return;
    event.preventDefault();
    void paste(desk, text, pointer());
  });
  // A browser allows copying only just after a key or click, so there is then no time to load anything.
  const mayCopy = desk.selection.length > 0;
  useEffect(() => void (mayCopy && loadYaml()), [mayCopy]);
  useEffect(() => {
    addEventListener("paste", onPaste);
    return () => removeEventListener("paste", onPaste);
  }, []);
}
