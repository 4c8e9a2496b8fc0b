import { Search, Workflow, Wrench } from "lucide-react";
import { useState } from "react";
import { Chooser, type Entry } from "../editor/graph/Chooser";
import { IconButton } from "../ui/Button";
import { gistOf } from "../ui/text";
import { useOffers, type Wanted } from "./offers";

interface Props {
  among: Wanted;
  /** Among tools, a workflow is given as `workflow/NAME`. */
  onPick: (name: string) => void;
}

const titleFor = ({ tools }: Wanted) => (tools ? "Find a tool" : "Find a workflow");

/** Stands beside a list that holds only the first page of tools or workflows, and finds the others. */
export function FindButton({ among, onPick }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton label={titleFor(among)} icon={Search} onClick={() => setOpen(true)} />
      {isOpen && <FindDialog among={among} onPick={onPick} onClose={() => setOpen(false)} />}
    </>
  );
}

function FindDialog({ among, onPick, onClose }: Props & { onClose: () => void }) {
  const offers = useOffers(among);
  const entry = (key: string, { name, description }: { name: string; description: string }) => ({
    key,
    about: gistOf(description),
    words: name,
    subject: name,
    choose: () => onPick(key),
  });
  const tools = among.tools ? offers.tools : [];
  const entries: Entry[] = [
    ...tools.map((tool) => ({ ...entry(tool.name, tool), group: "Tools", icon: <Wrench />, title: tool.name })),
    ...offers.workflows.map((workflow) => ({
      ...entry(among.tools ? `workflow/${workflow.name}` : workflow.name, workflow),
      group: "Workflows",
      icon: <Workflow />,
      title: workflow.title || workflow.name,
      aside: <code className="faint">{workflow.name}</code>,
    })),
  ];
  return (
    <Chooser
      title={titleFor(among)}
      placeholder="Search names and descriptions"
      otherwise="Nothing matches."
      entries={() => entries}
      server={offers}
      onClose={onClose}
    />
  );
}
