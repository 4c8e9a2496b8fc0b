import { createContext, useContext, useState, type ReactNode } from "react";
import { useStore } from "zustand";
import type { Problem } from "../api/types";
import { createRoster, fieldHolding, MarksContext, RosterContext, type Listed, type Path } from "../forms/roster";
import { ProblemNotice } from "./Problems";

const StraysContext = createContext<Problem[]>([]);

/** Where a problem is within its node, or else within the workflow. Nowhere, if it is in a connection. */
export function placeOf(problem: Problem): Path {
  const { path, node } = problem;
  let place = path;
  while (node !== null && place[0] === "nodes") {
    place = place.slice(place[2] === "body" && place[3] === "nodes" ? 3 : 2);
  }
  const key = absentKey(problem);
  return node !== null && place === path ? [] : key === undefined ? place : [...place, key];
}

/** The checker reports it on the map, but the form has a field for it. */
const absentKey = ({ code, message }: Problem) =>
  code === "type-mismatch" ? / must have the key "(.+)"\.$/.exec(message)?.[1] : undefined;

const lacksValue = (problem: Problem, field: Listed) =>
  problem.code === "invalid-field"
    ? / (is missing|not null)\.$/.test(problem.message)
    : absentKey(problem) !== undefined && field.path.length === placeOf(problem).length;

/** Puts each problem under its field, if that is on show. `Strays` lists the others. */
export function Marked({ problems, children }: { problems: Problem[]; children: ReactNode }) {
  const [roster] = useState(createRoster);
  const fields = useStore(roster, (state) => state.fields);
  const byField = Map.groupBy(problems, (problem) => fieldHolding(fields, placeOf(problem)));
  const marks = new Map([...byField].map(([field, own]) => [field?.id ?? "", notices(own, field)]));
  return (
    <RosterContext value={roster}>
      <MarksContext value={marks}>
        <StraysContext value={byField.get(undefined) ?? []}>{children}</StraysContext>
      </MarksContext>
    </RosterContext>
  );
}

export const Strays = () => notices(useContext(StraysContext));

const notices = (problems: Problem[], field?: Listed) =>
  problems.map((problem, index) => (
    <ProblemNotice key={index} problem={problem} inline={!!field} isEmpty={field && lacksValue(problem, field)} />
  ));
