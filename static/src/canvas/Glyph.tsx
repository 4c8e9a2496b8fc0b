import {
  BellRing,
  Box,
  Braces,
  CodeXml,
  Flag,
  GitFork,
  Globe,
  Layers,
  Merge,
  MessageCircleQuestionMark,
  Radio,
  Repeat,
  Sparkles,
  Split,
  Timer,
  UserCheck,
  Workflow,
  Wrench,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { NodeType } from "../api/types";
import "./glyph.css";

const ICONS: Partial<Record<string, LucideIcon>> = {
  "agent-request": Sparkles,
  approval: UserCheck,
  "await-signal": Radio,
  "child-workflow": Workflow,
  code: CodeXml,
  condition: Split,
  end: Flag,
  escalation: BellRing,
  http: Globe,
  join: Merge,
  loop: Repeat,
  map: Layers,
  "on-trigger": Zap,
  set: Braces,
  sleep: Timer,
  switch: GitFork,
  "tool-call": Wrench,
  "user-input": MessageCircleQuestionMark,
};

// Each family has its own outline, so that none is told by colour alone.
const SHAPES: Record<NodeType["family"], string> = {
  model: "M15 2h15a4 4 0 0 1 4 4v15a13 13 0 0 1-13 13H6a4 4 0 0 1-4-4V15A13 13 0 0 1 15 2Z",
  code: "M5 2.5h26A2.5 2.5 0 0 1 33.5 5v26a2.5 2.5 0 0 1-2.5 2.5H5A2.5 2.5 0 0 1 2.5 31V5A2.5 2.5 0 0 1 5 2.5Z",
  effect:
    "M16 1.2a4 4 0 0 1 4 0l11.6 6.7a4 4 0 0 1 2 3.4v13.4a4 4 0 0 1-2 3.4L20 34.8a4 4 0 0 1-4 0L4.4 28.1a4 4 0 0 1-2-3.4V11.3a4 4 0 0 1 2-3.4Z",
  human: "M18 1.5a16.5 16.5 0 1 1 0 33 16.5 16.5 0 0 1 0-33Z",
  logic: "M14.5 1.2a5 5 0 0 1 7 0l13.3 13.3a5 5 0 0 1 0 7L21.5 34.8a5 5 0 0 1-7 0L1.2 21.5a5 5 0 0 1 0-7Z",
  wait: "M11.5 2h13L34 11.5v13L24.5 34h-13L2 24.5v-13Z",
  container: "M8 4h20a4 4 0 0 1 4 4v20a4 4 0 0 1-4 4H8a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4ZM10 .8h16M10 35.2h16",
};

/** The mark of a node type: its icon in the outline and colour of its family. */
export function Glyph({ type, small }: { type: NodeType | undefined; small?: boolean }) {
  const family = type?.family ?? "logic";
  return <Mark shape={family} icon={ICONS[type?.type ?? ""] ?? Box} data-family={family} data-small={small} />;
}

/** Its colour comes from a `data-family` or a `data-tone`. */
export function Mark({ shape, icon: Icon, ...data }: { shape: NodeType["family"]; icon: LucideIcon }) {
  return (
    <span className="glyph" {...data}>
      <svg viewBox="0 0 36 36" aria-hidden>
        <path d={SHAPES[shape]} />
      </svg>
      <Icon />
    </span>
  );
}
