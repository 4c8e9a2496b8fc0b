import { useMutation, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { ApiError, body, client } from "../api/client";
import type { Answer, Request } from "../api/types";
import { refreshRequests } from "./live";

const TOO_LATE: Partial<Record<string, string>> = {
  "already-answered": "This request has already been answered. The first answer stands.",
  expired: "This request timed out before your answer arrived.",
  withdrawn: "This request was withdrawn: its run no longer needs an answer.",
};

const tooLate = (error: Error | null) => (error instanceof ApiError ? TOO_LATE[error.code ?? ""] : undefined);

export function useAnswer(request: Request) {
  const queries = useQueryClient();
  const { mutate, isPending, variables, error } = useMutation({
    mutationFn: (answer: Answer) =>
      body(
        client.POST("/api/v1/inbox/{request_id}/answer", {
          params: { path: { request_id: request.id } },
          body: answer,
        }),
      ),
    onError(error) {
      // The card is about to leave the list, so the reason cannot be shown on it.
      const reason = tooLate(error);
      if (reason) toast.warning("Your answer changed nothing", { description: reason, duration: 10_000 });
    },
    onSettled: () => refreshRequests(queries),
  });
  return {
    send: mutate,
    error: tooLate(error) ? null : error,
    /** For the button of a decision. */
    stateOf: (decision: Answer["decision"]) => ({
      disabled: isPending,
      busy: isPending && variables.decision === decision,
    }),
  };
}
