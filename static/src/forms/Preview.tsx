import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useSettled } from "../ui/useTyping";
import type { Assistant } from "./assistant";

const QUIET_MS = 120;

interface Props {
  assistant: Assistant;
  label: string;
  field: string;
  value: unknown;
}

/** What an expression or template gives on the data at hand. */
export function Preview({ assistant, label, field, value }: Props) {
  const settled = useSettled(value, QUIET_MS);
  const { data, error } = useQuery({
    queryKey: ["preview", assistant.version, field, settled],
    queryFn: ({ signal }) => assistant.preview?.(settled, field, signal),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  const failure = data?.error?.replace(/^Cannot compute ".*?": /s, "");
  const [state, text] = error
    ? ["unknown", error.message]
    : !failure
      ? ["known", data?.text === "" ? "Empty text" : data?.text]
      : assistant.hasData
        ? ["failed", failure.charAt(0).toUpperCase() + failure.slice(1)]
        : ["unknown", "Run up to here to see its value"];
  return (
    <div className="preview" role="group" aria-label={`Preview of ${label}`} data-state={state}>
      <span className="preview-text">{text}</span>
      {state === "known" && <span className="preview-kind">{data?.kind?.replace(/^a (whole )?/, "")}</span>}
    </div>
  );
}
