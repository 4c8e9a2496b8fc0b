import { CloudOff, SearchX, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { ApiError } from "../api/client";
import { Button, Spinner } from "./Button";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      <p className="faint">{children}</p>
      {action && <div className="row">{action}</div>}
    </div>
  );
}

export function NotFound({ children }: { children: ReactNode }) {
  const home = (
    <Link className="button" href="/">
      Go to workflows
    </Link>
  );
  return (
    <Empty icon={SearchX} title="Not found" action={home}>
      {children}
    </Empty>
  );
}

interface Query {
  error: Error | null;
  refetch: () => unknown;
}

/** What stands in for data that has not come: a skeleton of rows or a spinner, or else the error. */
export function Unloaded({ queries, rows }: { queries: Query[]; rows?: number }) {
  const error = queries.find((query) => query.error)?.error;
  if (error instanceof ApiError && error.status === 404) return <NotFound>{error.message}</NotFound>;
  if (error) {
    const retry = <Button onClick={() => queries.map((query) => query.refetch())}>Try again</Button>;
    return (
      <Empty icon={CloudOff} title="This could not be loaded" action={retry}>
        {error.message}
      </Empty>
    );
  }
  return (
    <div className={rows ? "skeleton" : "empty faint"} role="status" aria-label="Loading">
      {rows ? Array.from({ length: rows }, (_, row) => <span key={row} />) : <Spinner />}
    </div>
  );
}

interface Pages {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

export function MorePages({ of: pages }: { of: Pages }) {
  if (!pages.hasNextPage) return null;
  return (
    <Button busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
      Show more
    </Button>
  );
}
