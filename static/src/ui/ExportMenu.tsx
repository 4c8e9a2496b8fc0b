import { Download, FileBraces, FileSpreadsheet } from "lucide-react";
import { Button } from "./Button";
import { Menu, MenuItem } from "./Menu";

interface Props {
  /** Says what the file will hold. */
  about: string;
  path: string;
  filters: Record<string, string>;
}

export function ExportMenu({ about, path, filters }: Props) {
  const download = (format: string) =>
    location.assign(`${path}?${new URLSearchParams({ ...filters, format }).toString()}`);
  return (
    <Menu trigger={<Button icon={Download}>Export</Button>}>
      <p className="menu-user faint">{about}</p>
      <MenuItem icon={FileSpreadsheet} onSelect={() => download("csv")}>
        CSV, for a spreadsheet
      </MenuItem>
      <MenuItem icon={FileBraces} onSelect={() => download("json")}>
        JSON
      </MenuItem>
    </Menu>
  );
}
