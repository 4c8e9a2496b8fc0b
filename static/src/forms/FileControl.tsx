import { FileText, Upload as UploadIcon, X } from "lucide-react";
import { createContext, useContext, useEffect, useRef, useState } from "react";
import { body, client } from "../api/client";
import type { components } from "../api/schema";
import { asMap, asText } from "../document/model";
import { Button, Spinner } from "../ui/Button";
import type { ControlProps } from "./Control";

export type Upload = (file: File) => Promise<components["schemas"]["FileOut"]>;

const toTheWorkspace: Upload = (file) => {
  const form = new FormData();
  form.append("file", file);
  return body(client.POST("/api/v1/files", { body: form as never }));
};

/** A page whose visitors have no login gives its own way to store a file. */
export const UploadContext = createContext(toTheWorkspace);

function sizeOf(bytes: number): string {
  const [amount, unit] = bytes < 1e6 ? [bytes / 1e3, "kilobyte"] : [bytes / 1e6, "megabyte"];
  return Math.max(amount, 0.1).toLocaleString(undefined, { style: "unit", unit, maximumFractionDigits: 1 });
}

/** Uploads a file as soon as it is chosen. The value is the reference to it. */
export function FileControl({ id, label, value, required, onChange }: ControlProps) {
  const upload = useContext(UploadContext);
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  // The form may have been typed in meanwhile, and an older callback would undo that.
  const latest = useRef(onChange);
  useEffect(() => {
    latest.current = onChange;
  });
  const { name, size } = asMap(value);

  async function send(file: File) {
    setBusy(true);
    setFailure("");
    try {
      latest.current(await upload(file));
    } catch (error) {
      setFailure((error as Error).message);
    }
    setBusy(false);
  }

  return (
    <>
      <div className="file input row" data-empty={!name}>
        {isBusy ? <Spinner /> : name ? <FileText /> : <UploadIcon />}
        <span className="truncate grow">
          {isBusy ? "Uploading…" : asText(name) || "Choose a file, or drop it here"}
        </span>
        {typeof size === "number" && <span className="faint">{sizeOf(size)}</span>}
        <input
          id={id}
          type="file"
          aria-label={label}
          required={required && !name}
          ref={(input) => input?.setCustomValidity(isBusy ? "Wait until the file is uploaded." : "")}
          onChange={({ target }) => {
            if (target.files?.[0]) void send(target.files[0]);
            target.value = "";
          }}
        />
        {name !== undefined && (
          <Button look="quiet" small icon={X} aria-label={`Remove ${label}`} onClick={() => onChange(undefined)} />
        )}
      </div>
      {failure && (
        <p className="field-error" role="alert">
          {failure}
        </p>
      )}
    </>
  );
}
