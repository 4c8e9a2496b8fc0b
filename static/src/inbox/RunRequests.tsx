import { body, client } from "../api/client";
import { usePages } from "../api/pages";
import { MorePages } from "../ui/States";
import { RequestCard } from "./RequestCard";

export const useRunRequests = (run: string) =>
  usePages(["inbox", "run", run], (cursor) =>
    body(client.GET("/api/v1/inbox", { params: { query: { run, cursor } } })),
  );

/** The open requests of a run, or of some of its nodes. */
export function RunRequests({ run, nodes }: { run: string; nodes?: string[] }) {
  const requests = useRunRequests(run);
  return (
    <>
      {requests.data
        ?.filter(({ node }) => nodes?.includes(node) ?? true)
        .map((request) => (
          <RequestCard key={request.id} request={request} />
        ))}
      <MorePages of={requests} />
    </>
  );
}
