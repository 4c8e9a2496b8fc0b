import type { components } from "../api/schema";

export type Figures = components["schemas"]["DashboardOut"];
export type Period = Figures["total"];

interface Series {
  name: string;
  colour: string;
  isDashed?: boolean;
  of: (period: Period) => number | null;
}

export interface Plot {
  kind: "counts" | "amounts" | "lines";
  format: (value: number) => string;
  series: Series[];
}
