import type { ReactNode } from "react";
import { Link } from "wouter";
import { usePageTitle } from "./Page";

interface Props {
  parent: { href: string; name: string };
  title: string;
  beside?: ReactNode;
  children: ReactNode;
}

export function TopBar({ parent, title, beside, children }: Props) {
  usePageTitle(title);
  return (
    <header className="top-bar row">
      <Link className="top-bar-parent" href={parent.href}>
        {parent.name}
      </Link>
      <h1 className="truncate">{title}</h1>
      {beside}
      <span className="grow" />
      {children}
    </header>
  );
}
