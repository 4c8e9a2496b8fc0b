import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ArrowLeft, ArrowRight, BellRing, Forward } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { Link } from "wouter";
import { body, client } from "../../api/client";
import type { Request } from "../../api/types";
import { Button } from "../../ui/Button";
import { Unloaded } from "../../ui/States";
import { refreshRequests } from "../live";
import { ofRequest } from "../queries";
import { RequestCard } from "../RequestCard";
import { AT_THE_TOP } from "../useAnswer";
import { Activity } from "./Activity";
import { Background, Outlook } from "./Background";
import { ReassignDialog } from "./ReassignDialog";

interface Props {
  id: string;
  listed: Request | undefined;
  onBack: (() => void) | undefined;
  onNext: (() => void) | undefined;
}

export function Detail({ id, listed, onBack, onNext }: Props) {
  const query = useQuery({
    queryKey: ["inbox", "request", id],
    queryFn: () => body(client.GET("/api/v1/inbox/{request_id}", { params: ofRequest(id) })),
    initialData: listed,
    gcTime: 0,
  });
  const request = query.data;
  return (
    <section className="inbox-detail" aria-label="Request">
      <div className="inbox-actions row">
        {onBack && (
          <Button look="quiet" icon={ArrowLeft} onClick={onBack}>
            Inbox
          </Button>
        )}
        <span className="grow" />
        {request?.status === "open" && <Handling request={request} />}
        {request?.closedAt && !listed && onNext && (
          <Button icon={ArrowRight} onClick={onNext}>
            Next request
          </Button>
        )}
      </div>
      {request ? <Parts request={request} /> : <Unloaded queries={[query]} rows={2} />}
    </section>
  );
}

function Parts({ request }: { request: Request }) {
  const origin = (
    <Link className="request-origin truncate" href={`/runs/${request.run}`} title="Open the run">
      {request.workflowTitle}
      {request.test && " (test run)"}
    </Link>
  );
  return (
    <>
      <RequestCard request={request} origin={origin}>
        {request.status === "open" && <Outlook request={request} />}
      </RequestCard>
      <Background request={request} />
      <Activity request={request} />
    </>
  );
}

function Handling({ request }: { request: Request }) {
  const queries = useQueryClient();
  const [isReassigning, setReassigning] = useState(false);
  const remind = useMutation({
    mutationFn: () => body(client.POST("/api/v1/inbox/{request_id}/remind", { params: ofRequest(request.id) })),
    onSuccess: () => toast.success("A reminder is on its way", AT_THE_TOP),
    onError: (error) => toast.warning("No reminder was sent", { description: error.message, ...AT_THE_TOP }),
    onSettled: () => refreshRequests(queries),
  });
  return (
    <>
      {request.canComment && (
        <Button look="quiet" icon={BellRing} busy={remind.isPending} onClick={() => remind.mutate()}>
          Remind
        </Button>
      )}
      {request.canReassign && (
        <Button look="quiet" icon={Forward} data-press-key="r" onClick={() => setReassigning(true)}>
          Reassign
        </Button>
      )}
      {isReassigning && <ReassignDialog request={request} onClose={() => setReassigning(false)} />}
    </>
  );
}
