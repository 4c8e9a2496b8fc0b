import "./styles/base.css";
import "./ui/ui.css";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import { createRoot } from "react-dom/client";
import { ApiError } from "./api/client";
import { App } from "./shell/App";

// The server is often on this very machine, so the browser's idea of being offline says nothing.
const queries = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.isPassing,
    },
    mutations: { networkMode: "always" },
  },
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <Tooltip.Provider delayDuration={400} disableHoverableContent>
      <App />
    </Tooltip.Provider>
  </QueryClientProvider>,
);
