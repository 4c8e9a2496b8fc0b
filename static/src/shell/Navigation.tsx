import {
  Activity,
  Gauge,
  Inbox,
  Moon,
  Plug,
  Rocket,
  Settings,
  Sun,
  Users,
  Workflow,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useMe } from "../api/catalogue";
import { useOpenCount } from "../inbox/live";
import { Tip } from "../ui/Button";
import { sentence } from "../ui/text";
import { setTheme, useTheme } from "./theme";
import { UserMenu } from "./UserMenu";
import { WorkspaceMenu } from "./WorkspaceMenu";

export function Navigation() {
  const [path] = useLocation();
  const me = useMe().data;
  const open = useOpenCount();
  const onCanvas = /^\/(workflows|runs)\/./.test(path);
  return (
    <nav className="navigation" data-narrow={onCanvas || undefined} aria-label="Main">
      <Link href="/" className="brand" aria-label="Flowyard">
        <img src="/static/favicon.svg" alt="" />
        <span className="nav-text">Flowyard</span>
      </Link>
      <WorkspaceMenu />
      <Place href="/" icon={Workflow} name="Workflows" current={path === "/" || path.startsWith("/workflows")} />
      <Place href="/deployments" icon={Rocket} name="Deployments" current={path.startsWith("/deployments")} />
      <Place href="/runs" icon={Activity} name="Runs" current={path.startsWith("/runs")} />
      <Place href="/inbox" icon={Inbox} name="Inbox" current={path.startsWith("/inbox")}>
        {open > 0 && (
          <span className="nav-count" role="status" aria-label={`${open} open`}>
            {open > 99 ? "99+" : open}
          </span>
        )}
      </Place>
      <span className="nav-gap grow" />
      <Place href="/agents" icon={Plug} name="Agents" current={path === "/agents"} spare />
      <Place href="/workspace" icon={Users} name="Members" current={path.startsWith("/workspace")} spare />
      {(me?.isOperator || me?.role === "admin") && (
        <Place href="/operations" icon={Gauge} name="Operations" current={path === "/operations"} spare />
      )}
      {me?.role === "admin" && (
        <Tip text="Providers, toolsets and credentials" side="right">
          <a className="nav-item nav-spare" href="/admin/">
            <Settings />
            <span className="nav-text">Admin</span>
          </a>
        </Tip>
      )}
      <ThemeSwitch />
      {me && <UserMenu username={me.username} role={me.role} />}
    </nav>
  );
}

interface PlaceProps {
  href: string;
  icon: LucideIcon;
  name: string;
  current: boolean;
  /** Left out on a phone. */
  spare?: boolean;
  children?: ReactNode;
}

function Place({ href, icon: Icon, name, current, spare, children }: PlaceProps) {
  return (
    <Link
      href={href}
      className={spare ? "nav-item nav-spare" : "nav-item"}
      title={name}
      aria-current={current ? "page" : undefined}
    >
      <Icon />
      <span className="nav-text">{name}</span>
      {children}
    </Link>
  );
}

function ThemeSwitch() {
  const other = useTheme() === "dark" ? "light" : "dark";
  const name = `${sentence(other)} theme`;
  return (
    <button className="nav-item" title={name} onClick={() => setTheme(other)}>
      {other === "dark" ? <Moon /> : <Sun />}
      <span className="nav-text">{name}</span>
    </button>
  );
}
