import { useMutation } from "@tanstack/react-query";
import { FastForward, Play } from "lucide-react";
import { useState } from "react";
import { body, client } from "../../api/client";
import type { Problem, Run } from "../../api/types";
import { labelOf, type DocumentNode } from "../../document/model";
import { InputForm, inputSchemaOf, takesInput } from "../../editor/InputForm";
import { useDraft, useSession } from "../../editor/session";
import { startingValue } from "../../forms/schema";
import { Button, Tip } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Failure } from "../../ui/Notice";
import type { Facts } from "./useFacts";

const TITLES = { before: "Run the nodes before", "up-to": "Run up to", step: "Run only" };

type Extent = keyof typeof TITLES;

/** An unconnected route does not keep a node from running, since the run stops after it. */
const hasError = (problems: Problem[], id: string) =>
  problems.some(({ node, severity, code }) => node === id && severity === "error" && code !== "unconnected-route");

interface Props {
  node: DocumentNode;
  facts: Facts;
  onlyEarlier?: boolean;
  onStarted: (run: Run) => void;
}

/** The ways to try a node without running the whole workflow. */
export function Trial({ node, facts, onlyEarlier, onStarted }: Props) {
  const { editor, watch } = useSession();
  const document = useDraft((draft) => draft.document);
  const isUnfinished = useDraft(({ saved }) => hasError(saved.problems, node.id));
  const [asking, setAsking] = useState<{ extent: Extent; input: unknown }>();
  const { data, source } = facts;
  const start = useMutation({
    async mutationFn(wish: { extent: Extent; input?: unknown }) {
      await editor.requireSaved();
      const { name, problems } = editor.state.saved;
      const path = { name, node: node.id };
      // The way to finish a node is with its data in view.
      const extent = wish.extent === "up-to" && hasError(problems, node.id) ? "before" : wish.extent;
      return body(
        client.POST("/api/v1/workflows/{name}/nodes/{node}/runs", {
          params: { path },
          body: { ...source, ...wish, extent },
        }),
      );
    },
    onSuccess(run) {
      setAsking(undefined);
      watch(run);
      onStarted(run);
    },
  });

  function begin(extent: Extent) {
    const input = data?.names.input;
    start.reset();
    if (extent === "step" && data?.run) start.mutate({ extent });
    else if (takesInput(document)) setAsking({ extent, input: input ?? startingValue(inputSchemaOf(document)) });
    else start.mutate({ extent, input });
  }

  const isReady = data?.reached ?? false;
  const isBusy = (is: boolean) => start.isPending && (start.variables.extent === "step") === is;
  const buttons = onlyEarlier ? (
    <Button small icon={FastForward} busy={start.isPending} onClick={() => begin("before")}>
      Run earlier nodes
    </Button>
  ) : (
    <>
      <Tip text={`Runs the nodes that lead here${isUnfinished ? ". This one has an error." : ", and this one."}`}>
        <Button
          small
          icon={FastForward}
          look={isReady ? undefined : "primary"}
          busy={isBusy(false)}
          onClick={() => begin("up-to")}
        >
          Run up to here
        </Button>
      </Tip>
      <Tip
        text={isReady ? "Runs only this node, on the upstream data." : "No run has got here yet. Run up to here first."}
      >
        <span className="row">
          <Button
            small
            icon={Play}
            look={isReady ? "primary" : undefined}
            disabled={!isReady}
            busy={isBusy(true)}
            onClick={() => begin("step")}
          >
            Run this step
          </Button>
        </span>
      </Tip>
    </>
  );
  return (
    <>
      {buttons}
      {start.error && !asking && (
        <div className="trial-failure">
          <Failure error={start.error} />
          <button type="button" className="link" onClick={() => start.reset()}>
            Dismiss
          </button>
        </div>
      )}
      {asking && (
        <FormDialog
          title={`${TITLES[asking.extent]} ${labelOf(node)}`}
          description="A test run of part of this draft. Its tool calls are real."
          verb="Start run"
          action={{ ...start, mutate: () => start.mutate({ ...asking, input: asking.input ?? {} }) }}
          onClose={() => {
            setAsking(undefined);
            start.reset();
          }}
        >
          <InputForm document={document} value={asking.input} onChange={(input) => setAsking({ ...asking, input })} />
        </FormDialog>
      )}
    </>
  );
}
