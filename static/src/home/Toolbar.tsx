import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useMayEdit } from "../api/catalogue";
import { body, client } from "../api/client";
import { SearchBox } from "../ui/SearchBox";
import { Segments } from "../ui/Segments";
import { listsWorkflows, useFilters } from "./filters";

const MOST_CHIPS = 12;

export function Toolbar() {
  const [{ tab, q, sort }, filter] = useFilters();
  const tabs = {
    active: "Active",
    playbooks: "Playbooks",
    archived: "Archived",
    ...(useMayEdit() && { recipes: "Recipes" }),
    tools: "Tools",
  };
  return (
    <>
      <div className="home-tools row">
        <SearchBox label="Search workflows" placeholder="Search" value={q} onChange={(q) => filter({ q })} />
        <Segments label="Show" choices={tabs} value={tab} onChange={(tab) => filter({ tab, category: "" })} />
        {listsWorkflows(tab) && (
          <select
            className="input"
            aria-label="Order"
            value={sort || (q ? "" : "updated")}
            onChange={({ target }) => filter({ sort: target.value as typeof sort })}
          >
            {q && <option value="">Best match</option>}
            <option value="updated">Last edited</option>
            <option value="name">By name</option>
          </select>
        )}
      </div>
      {listsWorkflows(tab) && <Categories archived={tab === "archived"} />}
    </>
  );
}

function Categories({ archived }: { archived: boolean }) {
  const [{ category }, filter] = useFilters();
  const [showsAll, setShowsAll] = useState(false);
  const { data } = useQuery({
    queryKey: ["workflows", "categories", archived],
    queryFn: () => body(client.GET("/api/v1/categories", { params: { query: { archived } } })),
  });
  if (!data?.items.length) return null;
  const shown = data.items.filter(({ name }, index) => showsAll || index < MOST_CHIPS || name === category);
  return (
    <div className="chips row" role="group" aria-label="Categories">
      {shown.map(({ name, count }) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === category}
          onClick={() => filter({ category: name === category ? "" : name })}
        >
          <span className="truncate">{name}</span> <span className="faint">{count}</span>
        </button>
      ))}
      {shown.length < data.items.length && (
        <button type="button" onClick={() => setShowsAll(true)}>
          {data.items.length - shown.length} more
        </button>
      )}
    </div>
  );
}
