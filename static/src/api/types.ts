import type { components } from "./schema";

type Schemas = components["schemas"];

export type Draft = Schemas["DraftOut"];
export type NodeType = Schemas["NodeTypeOut"];
export type Problem = Schemas["ProblemOut"];
export type Recipe = Schemas["RecipeOut"];
export type Request = Schemas["RequestOut"];
export type Answer = Schemas["AnswerIn"];
export type Run = Schemas["RunOut"];
export type Tool = Schemas["ToolOut"];
export type WorkflowSummary = Schemas["WorkflowOut"];
export type RunSummary = Schemas["RunSummaryOut"];
