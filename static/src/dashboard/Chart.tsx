import { Bar, CartesianGrid, ComposedChart, Line, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import type { Figures, Plot } from "./plots";

const HOUR = 3600;
const DATE = { month: "short", day: "numeric" } as const;
const TIME = { hour: "numeric", minute: "2-digit" } as const;
const AXIS = { axisLine: false, tickLine: false, tick: { fill: "var(--ink-faint)", fontSize: 11 } };

export default function Chart({ title, plot, figures }: { title: string; plot: Plot; figures: Figures }) {
  const { kind, format, series } = plot;
  const { periods, periodSeconds } = figures;
  const written = (options: object) => (start: unknown) => new Date(start as string).toLocaleString([], options);
  const isMidnight = (start: string) => new Date(start).getHours() < periodSeconds / HOUR;
  const starts = periods.map(({ start }) => start);
  const isHourly = periodSeconds === HOUR;
  return (
    <>
      <ResponsiveContainer height={170}>
        <ComposedChart
          data={periods}
          aria-label={`${title} over time`}
          barCategoryGap="18%"
          margin={{ top: 8, right: 8 }}
        >
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis
            dataKey="start"
            ticks={isHourly ? starts : starts.filter(isMidnight)}
            tickFormatter={written(isHourly ? TIME : DATE)}
            minTickGap={28}
            {...AXIS}
          />
          <YAxis width={60} tickCount={4} allowDecimals={kind !== "counts"} tickFormatter={format} {...AXIS} />
          <Tooltip
            isAnimationActive={false}
            cursor={{ stroke: "var(--line-strong)" }}
            labelFormatter={written(periodSeconds < 24 * HOUR ? { ...DATE, ...TIME } : DATE)}
            formatter={(value) => format(Number(value))}
            contentStyle={{ background: "var(--surface-raised)", borderColor: "var(--line)" }}
            itemStyle={{ color: "var(--ink-soft)", padding: 0 }}
          />
          {series.map(({ name, colour, isDashed, of }) => {
            const shared = { name, dataKey: of, isAnimationActive: false };
            return kind === "lines" ? (
              <Line
                key={name}
                {...shared}
                stroke={colour}
                strokeWidth={isDashed ? 1.25 : 2}
                strokeDasharray={isDashed ? "4 3" : undefined}
                dot={{ r: 1.5, fill: colour, strokeDasharray: "none" }}
                connectNulls
              />
            ) : (
              <Bar key={name} {...shared} fill={colour} fillOpacity={0.82} stackId="all" />
            );
          })}
        </ComposedChart>
      </ResponsiveContainer>
      <ul className="dashboard-legend row">
        {series.length > 1 &&
          series.map(({ name, colour }) => (
            <li key={name} className="row">
              <span style={{ background: colour }} />
              {name}
            </li>
          ))}
      </ul>
    </>
  );
}
