import { KeyRound, LogOut, ShieldCheck } from "lucide-react";
import { useRef, type ComponentProps } from "react";
import { useLocation } from "wouter";
import { csrfToken } from "../api/client";
import { Menu, MenuItem } from "../ui/Menu";
import { sentence } from "../ui/text";

export function UserMenu({ username, role }: { username: string; role: string }) {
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
        <MenuItem icon={ShieldCheck} onSelect={() => location.assign("/accounts/")}>
          Sign-in and security
        </MenuItem>
        <MenuItem icon={LogOut} onSelect={() => signOut.current?.submit()}>
          Sign out
        </MenuItem>
      </Menu>
      <SignOutForm ref={signOut} hidden />
    </>
  );
}

export function SignOutForm({ children, ...rest }: ComponentProps<"form">) {
  return (
    <form method="post" action="/accounts/logout/" {...rest}>
      <input type="hidden" name="csrfmiddlewaretoken" value={csrfToken()} />
      {children}
    </form>
  );
}
