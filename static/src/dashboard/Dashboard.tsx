import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import { lazy, Suspense, type ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { body, client } from "../api/client";
import { dollars, lasting } from "../runs/figures";
import { Section } from "../shell/Section";
import { Segments } from "../ui/Segments";
import { Empty, Unloaded } from "../ui/States";
import { count } from "../ui/text";
import "./dashboard.css";
import type { Figures, Period, Plot } from "./plots";

const Chart = lazy(() => import("./Chart"));

const SPANS = { day: "24 hours", week: "7 days", month: "30 days", quarter: "90 days" };
const REFRESH_MS = 30_000;

type Span = keyof typeof SPANS;

const whole = (amount: number) => amount.toLocaleString();
const seconds = (amount: number | null) => (amount === null ? "–" : lasting(Math.round(amount * 1000)));

const spread = (key: "latency" | "waiting", colour: string): Plot => ({
  kind: "lines",
  format: seconds,
  series: [
    { name: "Median", colour, of: (period) => period[key].median },
    { name: "95th percentile", colour: "var(--ink-faint)", isDashed: true, of: (period) => period[key].p95 },
  ],
});

const RUNS: Plot = {
  kind: "counts",
  format: whole,
  series: [
    { name: "Completed", colour: "var(--success)", of: ({ completed }) => completed },
    { name: "Failed", colour: "var(--danger)", of: ({ failed }) => failed },
    { name: "Cancelled", colour: "var(--edge)", of: ({ cancelled }) => cancelled },
    { name: "Under way", colour: "var(--accent)", of: (p) => p.runs - p.completed - p.failed - p.cancelled },
  ],
};
const FAILURES: Plot = { ...RUNS, series: RUNS.series.slice(1, 2) };
const LATENCY = spread("latency", "var(--accent)");
const WAITING = spread("waiting", "var(--family-human)");
const COST: Plot = {
  kind: "amounts",
  format: dollars,
  series: [{ name: "Cost", colour: "var(--family-model)", of: ({ usd }) => usd }],
};

export function Dashboard({ deployment }: { deployment: string }) {
  const [search, setSearch] = useSearchParams();
  const span = (Object.keys(SPANS).find((each) => each === search.get("span")) ?? "week") as Span;
  const query = useQuery({
    queryKey: ["dashboard", deployment, span],
    queryFn() {
      const params = { path: { name: deployment }, query: { span, utcOffset: -new Date().getTimezoneOffset() } };
      return body(client.GET("/api/v1/deployments/{name}/dashboard", { params }));
    },
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  const total = query.data?.total;
  return (
    <>
      <div className="dashboard-spans">
        <Segments<Span>
          label="Time"
          choices={SPANS}
          value={span}
          onChange={(to) => setSearch({ span: to }, { replace: true })}
        />
      </div>
      {!total && <Unloaded queries={[query]} rows={4} />}
      {total?.runs === 0 && total.waiting.count === 0 ? (
        <div className="sheet">
          <Empty icon={ChartColumn} title={`No runs in the last ${SPANS[span]}`}>
            Runs, failures, latency, waiting for people and cost are plotted here.
          </Empty>
        </div>
      ) : (
        query.data && <Cards deployment={deployment} figures={query.data} />
      )}
    </>
  );
}

function Cards({ deployment, figures }: { deployment: string; figures: Figures }) {
  const { start, runs, completed, failed, latency, waiting, usd, inputTokens, outputTokens }: Period = figures.total;
  const share = (failed / (completed + failed || 1)).toLocaleString("en", {
    style: "percent",
    maximumFractionDigits: 1,
  });
  const listed = (text: string, more = {}) => (
    <Link className="inline-link" href={`/runs?${new URLSearchParams({ deployment, since: start, ...more })}`}>
      {text}
    </Link>
  );
  const card = (title: string, plot: Plot, figure: string, lead: ReactNode) => (
    <Section title={title} lead={lead} actions={<strong className="dashboard-figure">{figure}</strong>}>
      <div className="dashboard-chart">
        <Suspense>
          <Chart title={title} plot={plot} figures={figures} />
        </Suspense>
      </div>
    </Section>
  );
  return (
    <div className="dashboard">
      {card("Runs", RUNS, whole(runs), listed("Show these runs"))}
      {card(
        "Failures",
        FAILURES,
        whole(failed),
        listed(`${share} of those that completed or failed`, { status: "failed" }),
      )}
      {card(
        "Latency",
        LATENCY,
        seconds(latency.median),
        `Median, from start to completion. 95%: ${seconds(latency.p95)}`,
      )}
      {card(
        "Waiting for people",
        WAITING,
        seconds(waiting.median),
        `Median of ${count(waiting.count, "request")}. 95%: ${seconds(waiting.p95)}`,
      )}
      {card("Cost", COST, dollars(usd), count(inputTokens + outputTokens, "token"))}
    </div>
  );
}
