import { useMutation } from "@tanstack/react-query";
import { FastForward, Play } from "lucide-react";
import { useState } from "react";
import { body, client } from "../../api/client";
import type { Run } from "../../api/types";
import { labelOf, type DocumentNode } from "../../document/model";
import { useDraft, useSession } from "../../editor/session";
import { Form } from "../../forms/Form";
import { readSchema, startingValue } from "../../forms/schema";
import { Button, Tip } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Failure } from "../../ui/Notice";
import type { Facts } from "./useFacts";

type Extent = "step" | "up-to";

interface Props {
  node: DocumentNode;
  facts: Facts;
  onStarted: (run: Run) => void;
}

/** The two ways to try a node without running the whole workflow. */
export function Trial({ node, facts, onStarted }: Props) {
  const { editor, watch } = useSession();
  const inputSchema = useDraft(({ document }) => document.inputSchema);
  const [asking, setAsking] = useState<{ extent: Extent; input: unknown }>();
  const { data, source } = facts;
  const start = useMutation({
    async mutationFn(wish: { extent: Extent; input?: unknown }) {
      await editor.requireSaved();
      const path = { name: editor.state.saved.name, node: node.id };
      return body(
        client.POST("/api/v1/workflows/{name}/nodes/{node}/runs", { params: { path }, body: { ...source, ...wish } }),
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
    else if (inputSchema) setAsking({ extent, input: input ?? startingValue(readSchema(inputSchema)) });
    else start.mutate({ extent, input });
  }

  const isReady = data?.reached ?? false;
  const stateOf = (extent: Extent) => ({
    small: true,
    busy: start.isPending && start.variables.extent === extent,
    look: isReady === (extent === "step") ? ("primary" as const) : undefined,
    onClick: () => begin(extent),
  });
  return (
    <>
      <Tip text="Runs this node and those that lead to it, and stops.">
        <Button icon={FastForward} {...stateOf("up-to")}>
          Run up to here
        </Button>
      </Tip>
      <Tip
        text={isReady ? "Runs only this node, on the upstream data." : "No run has got here yet. Run up to here first."}
      >
        <span className="row">
          <Button icon={Play} disabled={!isReady} {...stateOf("step")}>
            Run this step
          </Button>
        </span>
      </Tip>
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
          title={`Run ${asking.extent === "step" ? "only" : "up to"} ${labelOf(node)}`}
          description="A test run of part of this draft. Its tool calls are real."
          verb="Start run"
          action={{ ...start, mutate: () => start.mutate({ ...asking, input: asking.input ?? {} }) }}
          onClose={() => {
            setAsking(undefined);
            start.reset();
          }}
        >
          <Form
            label="Input"
            schema={readSchema(inputSchema)}
            value={asking.input}
            onChange={(input) => setAsking({ ...asking, input })}
          />
        </FormDialog>
      )}
    </>
  );
}
