import type { components } from "../api/schema";

export type Operations = components["schemas"]["OperationsOut"];
export type Process = components["schemas"]["ProcessOut"];
export type Periods = Required<components["schemas"]["RetentionIn"]>;
