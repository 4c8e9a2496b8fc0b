import "../styles/base.css";
import "../ui/ui.css";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { Tooltip } from "radix-ui";
import { lazy, Suspense } from "react";
import { createRoot } from "react-dom/client";
import { Empty } from "../ui/States";
import "./hosted.css";
import type { PageFacts } from "./page";

const PAGES = { form: lazy(() => import("./FormPage")), chat: lazy(() => import("./ChatPage")), closed: Closed };

function Closed({ page }: { page: PageFacts }) {
  return (
    <main className="hosted-form">
      <Empty icon={Lock} title={page.title}>
        {page.description}
      </Empty>
    </main>
  );
}

const page = JSON.parse(document.getElementById("page")?.textContent ?? "") as PageFacts;
const Page = PAGES[page.type];

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={new QueryClient({ defaultOptions: { mutations: { networkMode: "always" } } })}>
    <Tooltip.Provider>
      <Suspense>
        <Page page={page} />
      </Suspense>
    </Tooltip.Provider>
  </QueryClientProvider>,
);
