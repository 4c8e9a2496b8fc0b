import { Workflow } from "lucide-react";
import { useState } from "react";
import { useOffers } from "../../search/offers";
import { useAdditions } from "../NodePicker";
import type { Action } from "./action";
import { Chooser, type Entry } from "./Chooser";
import type { Desk } from "./desk";
import { spotFor } from "./editActions";
import { usePlaces } from "./Finder";
import { Keys } from "./ShortcutSheet";
import { workflowLink } from "./Trail";

/** Every action, and once something is typed also nodes to go to, nodes to add and other workflows. */
export function Palette({ desk, actions, onClose }: { desk: Desk; actions: Action[]; onClose: () => void }) {
  const [spot] = useState(() => spotFor(desk));
  const places = usePlaces(desk);
  const offers = useOffers({ tools: true, workflows: {} });
  const additions = useAdditions(desk, spot, offers);
  const commands = actions.flatMap(({ group, title, icon: Icon, keys, run }): Entry[] => {
    if (!run || keys?.includes("Mod+K")) return [];
    return [{ key: title, group, title, icon: <Icon />, aside: <Keys shortcut={keys?.[0]} />, choose: run }];
  });
  const workflows = offers.workflows
    .filter(({ name }) => name !== desk.document.name)
    .map(({ name, title }) => ({
      key: `open ${name}`,
      group: "Open a workflow",
      icon: <Workflow />,
      title,
      words: name,
      subject: name,
      choose: () => desk.navigate(workflowLink(name, [])),
    }));
  const everything = (search: string) => [
    ...commands,
    ...places(search),
    ...additions.map((entry) => ({ ...entry, group: "Add a node" })),
    ...workflows,
  ];
  return (
    <Chooser
      title="Commands"
      placeholder="Search commands, nodes and workflows"
      otherwise="Nothing matches."
      entries={(search) => (search ? everything(search) : commands)}
      server={offers}
      onClose={onClose}
    />
  );
}
