import {
  Activity,
  Inbox,
  KeyRound,
  LogOut,
  Moon,
  Rocket,
  Settings,
  Sun,
  Workflow,
  type LucideIcon,
} from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useMe } from "../api/catalogue";
import { csrfToken } from "../api/client";
import { useOpenCount } from "../inbox/live";
import { Tip } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { sentence } from "../ui/text";
import { setTheme, useTheme } from "./theme";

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
      {(me?.isOperator || me?.role === "admin") && (
        <Tip text="Providers, toolsets and users" side="right">
          <a className="nav-item nav-admin" href="/admin/">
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
  children?: ReactNode;
}

function Place({ href, icon: Icon, name, current, children }: PlaceProps) {
  return (
    <Link href={href} className="nav-item" title={name} aria-current={current ? "page" : undefined}>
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

function UserMenu({ username, role }: { username: string; role: string }) {
  const signOut = useRef<HTMLFormElement>(null);
  const [, navigate] = useLocation();
  const trigger = (
    <button className="nav-item" aria-label={`Account: ${username}`}>
      <span className="avatar" data-initial={username.charAt(0)} />
      <span className="nav-text truncate">{username}</span>
    </button>
  );
  return (
    <>
      <Menu trigger={trigger} side="right">
        <p className="menu-user">
          <strong>{username}</strong>
          <span className="faint">{sentence(role)}</span>
        </p>
        <MenuItem icon={KeyRound} onSelect={() => navigate("/tokens")}>
          API tokens
        </MenuItem>
        <MenuItem icon={LogOut} onSelect={() => signOut.current?.submit()}>
          Sign out
        </MenuItem>
      </Menu>
      <form ref={signOut} method="post" action="/accounts/logout/" hidden>
        <input type="hidden" name="csrfmiddlewaretoken" value={csrfToken()} />
      </form>
    </>
  );
}
