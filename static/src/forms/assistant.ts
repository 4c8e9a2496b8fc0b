// What the page around a form can tell its expression fields.

import { createContext } from "react";
import type { components } from "../api/schema";
import type { Known } from "./known";

export type Preview = components["schemas"]["PreviewOut"];
export type Callable = components["schemas"]["FunctionOut"];

export interface Assistant {
  /** The names that expressions can use in one of the node's fields, as one map. */
  namesIn: (field: string) => Known;
  functions: Callable[];
  /** Changes when a preview may give something else. */
  version: string;
  /** Whether a failed preview means anything. */
  hasData: boolean;
  preview?: (value: unknown, field: string, signal: AbortSignal) => Promise<Preview>;
}

export const AssistantContext = createContext<Assistant | undefined>(undefined);

/** The type under which a dragged field carries the expression that reads it. */
export const REFERENCE = "application/x-flowyard-reference";
