import { useMutation } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, Clock, LoaderCircle } from "lucide-react";
import { useState } from "react";
import { Markdown } from "../chat/Markdown";
import { UploadContext } from "../forms/FileControl";
import { Form } from "../forms/Form";
import { readSchema, startingValue } from "../forms/schema";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";
import { Output } from "./Output";
import { upload, type PageFacts, type Turn } from "./page";
import { isOpen, useTurns } from "./useTurns";

const NO_TURNS: Turn[] = [];
const STATES = {
  working: { icon: LoaderCircle, tone: "accent", title: "Sent", text: "The result will show here." },
  waiting: { icon: Clock, tone: "warning", title: "Sent", text: "Someone has to look at this first." },
  done: { icon: CircleCheck, tone: "success", title: "Thank you", text: "Your answers have been received." },
  failed: { icon: CircleAlert, tone: "danger", title: "Something went wrong", text: "Your answers gave no result." },
};

export default function FormPage({ page }: { page: PageFacts }) {
  const { turns, send, clear } = useTurns(NO_TURNS);
  return (
    <main className="hosted-form stack">
      <div className="sheet stack">
        <header className="stack tight">
          <h1>{page.title}</h1>
          {page.description && <Markdown text={page.description} />}
        </header>
        {turns[0] ? <Result page={page} turn={turns[0]} onAgain={clear} /> : <Questions page={page} send={send} />}
      </div>
      {page.user && <p className="caption">Signed in as {page.user}</p>}
    </main>
  );
}

function Questions({ page, send }: { page: PageFacts; send: (said: object) => Promise<void> }) {
  const [schema] = useState(() => readSchema(page.inputSchema));
  const [values, setValues] = useState(() => startingValue(schema));
  const submit = useMutation({ mutationFn: () => send({ values: values ?? {} }) });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate();
      }}
    >
      <UploadContext value={upload}>
        {page.inputSchema != null && <Form label="Your answer" schema={schema} value={values} onChange={setValues} />}
      </UploadContext>
      {submit.error && <Failure error={submit.error} />}
      <Button type="submit" look="primary" busy={submit.isPending}>
        Send
      </Button>
    </form>
  );
}

function Result({ page, turn, onAgain }: { page: PageFacts; turn: Turn; onAgain: () => void }) {
  const { icon: Icon, tone, title, text } = STATES[turn.state];
  return (
    <>
      <div className="hosted-result" role="status" data-tone={tone}>
        <Icon className={turn.state === "working" ? "spin" : undefined} />
        <h2>{title}</h2>
        <p className="faint">{text}</p>
      </div>
      {turn.output != null && <Output schema={readSchema(page.outputSchema)} value={turn.output} />}
      {!isOpen(turn) && <Button onClick={onAgain}>Fill it in again</Button>}
    </>
  );
}
