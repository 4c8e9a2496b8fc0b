import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { client } from "../api/client";
import { isPlaybook, membersOf } from "../document/model";
import { useDraft } from "../editor/session";
import { FailedTests, failedTestsIn } from "../testing/FailedTests";
import { FormDialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { Unloaded } from "../ui/States";
import { count } from "../ui/text";
import { TextField } from "../ui/TextField";
import { useUnpublished, type Comparison } from "./comparison";
import { ChangeSummary } from "./diff/ChangeSummary";
import { isEmpty, named, useRefresh, type Version } from "./queries";

interface Props {
  workflow: string;
  onPublished: (version: Version, isNew: boolean) => void;
  onClose: () => void;
}

export default function PublishDialog({ workflow, onPublished, onClose }: Props) {
  const [message, setMessage] = useState("");
  const unpublished = useUnpublished(workflow);
  const refresh = useRefresh();
  const publish = useMutation({
    mutationFn: (despiteTests: boolean) =>
      client.POST("/api/v1/workflows/{name}/versions", { ...named(workflow), body: { message, despiteTests } }),
    onSuccess({ data, response }) {
      onPublished(data as Version, response.status === 201);
      void refresh();
    },
  });
  const failed = failedTestsIn(publish.error);
  const isWalked = useDraft(({ document }) => isPlaybook(document));
  const use = isWalked ? "Agents walk the latest." : "It can be deployed, or called by other workflows.";
  const action = {
    mutate: () => publish.mutate(false),
    isPending: publish.isPending,
    error: failed ? null : publish.error,
  };
  return (
    <FormDialog
      title="Publish a version"
      description={`A version never changes. ${use}`}
      verb="Publish"
      wide
      action={action}
      onClose={onClose}
    >
      <TextField
        label="Message"
        maxLength={2000}
        placeholder="What has changed, and why"
        value={message}
        onChange={setMessage}
      />
      {failed && <FailedTests workflow={workflow} tests={failed} onDespite={() => publish.mutate(true)} />}
      {unpublished.data ? <News {...unpublished.data} /> : <Unloaded queries={[unpublished]} rows={1} />}
    </FormDialog>
  );
}

function News({ latest, ...comparison }: Comparison & { latest: number | undefined }) {
  const isWalked = isPlaybook(comparison.after);
  if (latest === undefined) {
    return (
      <Notice>
        This will be version 1, with {count(membersOf(comparison.after).length, isWalked ? "step" : "node")}.
      </Notice>
    );
  }
  if (isEmpty(comparison.difference)) {
    return (
      <Notice>
        The draft is the same as version {latest}.
        {!isWalked && " A new version is made only if a tool or a workflow that it calls has changed."}
      </Notice>
    );
  }
  return <ChangeSummary title={`Changes since version ${latest}`} comparison={comparison} />;
}
