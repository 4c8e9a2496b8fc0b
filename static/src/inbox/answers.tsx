// The forms that answer a question and a notice.

import { useState } from "react";
import type { Request } from "../api/types";
import { Form } from "../forms/Form";
import { readSchema, startingValue } from "../forms/schema";
import { Button } from "../ui/Button";
import { AnswerForm } from "./AnswerForm";
import { useAnswer } from "./useAnswer";

export function Reply({ request }: { request: Request }) {
  const { send, error, stateOf } = useAnswer(request);
  const schema = readSchema(request.schema);
  const [value, setValue] = useState(() => startingValue(schema));
  const button = (
    <Button type="submit" look="primary" data-enter-submits {...stateOf("submit")}>
      Send answer
    </Button>
  );
  return (
    <AnswerForm error={error} buttons={button} onSubmit={() => send({ decision: "submit", value })}>
      <Form label="Your answer" schema={schema} value={value} onChange={setValue} />
    </AnswerForm>
  );
}

export function Acknowledgement({ request }: { request: Request }) {
  const { send, error, stateOf } = useAnswer(request);
  const button = (
    <Button type="submit" data-focus-key="a" {...stateOf("submit")}>
      Dismiss
    </Button>
  );
  return <AnswerForm error={error} buttons={button} onSubmit={() => send({ decision: "submit" })} />;
}
