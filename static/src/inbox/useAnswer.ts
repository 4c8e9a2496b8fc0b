import { useMutation, useQueryClient } from "@tanstack/react-query";
import { createContext, useContext } from "react";
import { toast } from "sonner";
import { ApiError, body, client } from "../api/client";
import type { Answer, Request } from "../api/types";
import { refreshRequests } from "./live";
import { ofRequest } from "./queries";

const TOO_LATE = ["already-answered", "expired", "withdrawn", "arguments-changed"];

const isTooLate = (error: Error | null) => error instanceof ApiError && TOO_LATE.includes(error.code ?? "");

/** On a phone the buttons that answer are at the bottom. */
export const AT_THE_TOP = { position: "top-center" } as const;

/** Hears of each answer that this user gives below it. */
export const OnAnswered = createContext<((request: Request) => void) | undefined>(undefined);

export function useAnswer(request: Request) {
  const queries = useQueryClient();
  const onAnswered = useContext(OnAnswered);
  const { mutate, isPending, variables, error } = useMutation({
    mutationFn: (answer: Answer) =>
      body(client.POST("/api/v1/inbox/{request_id}/answer", { params: ofRequest(request.id), body: answer })),
    onSuccess: (answered) => onAnswered?.(answered),
    onError(error) {
      // The form is about to be replaced, so the reason cannot be shown on it.
      if (isTooLate(error))
        toast.warning("Your answer changed nothing", { description: error.message, duration: 10_000, ...AT_THE_TOP });
    },
    onSettled: () => refreshRequests(queries),
  });
  return {
    send: mutate,
    error: isTooLate(error) ? null : error,
    /** For the button of a decision. */
    stateOf: (decision: Answer["decision"]) => ({
      disabled: isPending,
      busy: isPending && variables.decision === decision,
    }),
  };
}
