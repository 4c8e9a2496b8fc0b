// The way back from a child workflow. The address holds it, as `?via=OUTERMOST,…,PARENT`.

import { ChevronRight, CornerLeftUp } from "lucide-react";
import { Fragment, useCallback } from "react";
import { Link, useSearchParams } from "wouter";
import { useSummaries } from "../../api/callables";
import { titleOf } from "../../document/model";
import { useDraft } from "../session";

export function workflowLink(name: string, via: string[]): string {
  // A workflow that comes round again is gone back to.
  const trail = via.includes(name) ? via.slice(0, via.indexOf(name)) : via;
  const search = trail.length > 0 ? `?via=${trail.map(encodeURIComponent).join()}` : "";
  return `/workflows/${encodeURIComponent(name)}${search}`;
}

const useVia = () => useSearchParams()[0].get("via") ?? "";
const namesIn = (via: string) => via.split(",").filter(Boolean);

export function useChildLink(): (child: string) => string {
  const via = useVia();
  const name = useDraft(({ saved }) => saved.name);
  return useCallback((child) => workflowLink(child, [...namesIn(via), name]), [via, name]);
}

export function Trail() {
  const via = namesIn(useVia());
  const summaries = useSummaries(via);
  const title = useDraft(({ document }) => titleOf(document));
  if (via.length === 0) return null;
  return (
    <nav className="floating trail" aria-label="Opened from">
      <CornerLeftUp />
      {via.map((name, index) => (
        <Fragment key={index}>
          <Link className="link truncate" href={workflowLink(name, via)}>
            {summaries.get(name)?.title || name}
          </Link>
          <ChevronRight />
        </Fragment>
      ))}
      <strong className="truncate" aria-current="page">
        {title}
      </strong>
    </nav>
  );
}
