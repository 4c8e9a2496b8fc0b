import { FileUp } from "lucide-react";
import "./file-drop.css";

const LARGEST = 5_000_000;

export function FileDrop({ onFiles }: { onFiles: (files: FileList) => void }) {
  return (
    <label className="file-drop row">
      <FileUp />
      Choose or drop a YAML or JSON file
      <input
        type="file"
        accept=".yaml,.yml,.json"
        onChange={({ target: { files } }) => files?.length && onFiles(files)}
      />
    </label>
  );
}

export async function textOf(files: FileList): Promise<string> {
  const [file, ...others] = files;
  if (!file || others.length > 0) throw new Error("Import one file at a time.");
  if (file.size > LARGEST) throw new Error(`${file.name} is larger than 5 MB. Split it, or move data out.`);
  // Unlike `File.text`, a FileReader heeds the mark that Windows puts at the start of UTF-16.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(file);
  });
  const text = reader.result;
  if (typeof text === "string" && !/[\0\uFFFD]/.test(text)) return text;
  throw new Error(`${file.name} cannot be read as Unicode text. Give a YAML or JSON file that is saved as UTF-8.`);
}
