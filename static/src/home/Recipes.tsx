import { useQuery } from "@tanstack/react-query";
import { Copy } from "lucide-react";
import { body, client } from "../api/client";
import { allPages } from "../api/pages";
import type { Recipe } from "../api/types";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";
import { Unloaded } from "../ui/States";
import { count, sentence, withoutMarks } from "../ui/text";
import { useCreation } from "./actions";
import { TypeStrip } from "./TypeStrip";

export function Recipes({ search }: { search: string }) {
  const recipes = useQuery({
    queryKey: ["recipes"],
    queryFn: () => allPages((cursor) => body(client.GET("/api/v1/recipes", { params: { query: { cursor } } }))),
    staleTime: Infinity,
  });
  const words = search.toLowerCase().split(/\s+/);
  const found = recipes.data?.filter(({ title, description, categories }) => {
    const text = [title, description, ...categories].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <section className="recipes stack" aria-label="Recipes">
      <header>
        <h2>Start from a recipe</h2>
        <p className="faint">Copy one and make it yours. Once published, other workflows can call it as a child.</p>
      </header>
      {!recipes.data && <Unloaded queries={[recipes]} rows={2} />}
      {found?.length === 0 && <p className="faint">No recipe matches “{search}”.</p>}
      <ul>
        {found?.map((recipe) => (
          <RecipeCard key={recipe.name} recipe={recipe} />
        ))}
      </ul>
    </section>
  );
}

function RecipeCard({ recipe }: { recipe: Recipe }) {
  const { name, kind, title, description, categories, nodeCount, nodeTypes } = recipe;
  const copy = useCreation(() => body(client.POST("/api/v1/recipes/{name}/copy", { params: { path: { name } } })));
  return (
    <li className="recipe sheet">
      <div className="recipe-picture">
        <TypeStrip names={nodeTypes} kind={kind} />
      </div>
      <h3>{title}</h3>
      <p className="faint" title={description}>
        {withoutMarks(description)}
      </p>
      {copy.error && <Failure error={copy.error} />}
      <footer className="row">
        <span className="caption truncate grow">
          {kind === "playbook"
            ? `Playbook · ${count(nodeCount, "step")}`
            : [...categories.slice(0, 1).map(sentence), count(nodeCount, "node")].join(" · ")}
        </span>
        <Button small icon={Copy} busy={copy.isPending} aria-label={`Copy ${title}`} onClick={() => copy.mutate()}>
          Copy
        </Button>
      </footer>
    </li>
  );
}
