import { Download, FilePen, Footprints, Plus, Upload } from "lucide-react";
import { complain } from "../home/actions";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { Menu, MenuItem } from "../ui/Menu";
import { fetchTestFile } from "./queries";
import type { Begin } from "./TaskDialog";

export function SuiteActions({ workflow, hasCases, begin }: { workflow: string; hasCases: boolean; begin: Begin }) {
  if (!hasCases) return null;
  const exportAll = () =>
    fetchTestFile(workflow).then((text) => download(`${workflow}.test.yaml`, text), complain("Not exported"));
  const add = (
    <Button look="quiet" icon={Plus}>
      Add
    </Button>
  );
  return (
    <>
      {begin && (
        <Menu trigger={add}>
          <MenuItem icon={Footprints} onSelect={() => begin({ kind: "from-run" })}>
            From a run…
          </MenuItem>
          <MenuItem icon={FilePen} onSelect={() => begin({ kind: "write" })}>
            Write a case…
          </MenuItem>
          <MenuItem icon={Upload} onSelect={() => begin({ kind: "import" })}>
            Import a test file…
          </MenuItem>
        </Menu>
      )}
      <Button look="quiet" icon={Download} onClick={() => void exportAll()}>
        Export
      </Button>
    </>
  );
}
