import { useMutation } from "@tanstack/react-query";
import { Paperclip, X } from "lucide-react";
import { useRef } from "react";
import { Button } from "../ui/Button";
import { upload, type FileReference } from "./page";

interface Props {
  files: FileReference[];
  onChange: (files: FileReference[]) => void;
}

/** The files that go with the next message. */
export function Attachments({ files, onChange }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const add = useMutation({
    mutationFn: (chosen: File[]) => Promise.all(chosen.map(upload)),
    onSuccess: (added) => onChange([...files, ...added]),
  });
  return (
    <div className="hosted-files row">
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          add.mutate([...(target.files ?? [])]);
          target.value = "";
        }}
      />
      <Button look="quiet" small icon={Paperclip} busy={add.isPending} onClick={() => picker.current?.click()}>
        Attach
      </Button>
      {files.map((file, index) => (
        <Button
          key={index}
          small
          icon={X}
          aria-label={`Remove ${file.name}`}
          onClick={() => onChange(files.filter((other) => other !== file))}
        >
          <span className="truncate">{file.name}</span>
        </Button>
      ))}
      {add.error && (
        <p className="field-error" role="alert">
          {add.error.message}
        </p>
      )}
    </div>
  );
}
