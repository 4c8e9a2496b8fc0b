import { createContext, useContext, useState, type ReactNode } from "react";
import { useStore } from "zustand";
import type { Problem } from "../api/types";
import { createRoster, fieldHolding, MarksContext, RosterContext, type Path } from "../forms/roster";
import { ProblemNotice } from "./Problems";

const StraysContext = createContext<Problem[]>([]);

/** Where a problem is within its node, or else within the workflow. Nowhere, if it is in a connection. */
export function placeOf({ path, node }: Problem): Path {
  let place = path;
  while (node !== null && place[0] === "nodes") {
    place = place.slice(place[2] === "body" && place[3] === "nodes" ? 3 : 2);
  }
  return node !== null && place === path ? [] : place;
}

/** Puts each problem under its field, if that is on show. `Strays` lists the others. */
export function Marked({ problems, children }: { problems: Problem[]; children: ReactNode }) {
  const [roster] = useState(createRoster);
  const fields = useStore(roster, (state) => state.fields);
  const byField = Map.groupBy(problems, (problem) => fieldHolding(fields, placeOf(problem))?.id ?? "");
  const marks = new Map([...byField].map(([id, own]) => [id, notices(own, true)]));
  return (
    <RosterContext value={roster}>
      <MarksContext value={marks}>
        <StraysContext value={byField.get("") ?? []}>{children}</StraysContext>
      </MarksContext>
    </RosterContext>
  );
}

export const Strays = () => notices(useContext(StraysContext), false);

const notices = (problems: Problem[], inline: boolean) =>
  problems.map((problem, index) => <ProblemNotice key={index} problem={problem} inline={inline} />);
