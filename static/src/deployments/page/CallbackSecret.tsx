import { useMutation } from "@tanstack/react-query";
import { Eye, EyeOff } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { body, client } from "../../api/client";
import { Section } from "../../shell/Section";
import { Button } from "../../ui/Button";
import { Copyable } from "../../ui/Copyable";
import { FormDialog } from "../../ui/Dialog";
import { named } from "../../versions/queries";

const PATH = "/api/v1/deployments/{name}/callback-secret";

export function CallbackSecret({ name }: { name: string }) {
  const [secret, setSecret] = useState<string>();
  const [asking, setAsking] = useState(false);
  const reveal = useMutation({
    mutationFn: async () => setSecret((await body(client.GET(PATH, named(name)))).secret),
    onError: (error) => toast.error(error.message),
  });
  const renew = useMutation({
    mutationFn: async () => setSecret((await body(client.POST(PATH, named(name)))).secret),
    onSuccess: () => setAsking(false),
  });
  const actions = (
    <>
      <Button
        icon={secret ? EyeOff : Eye}
        busy={reveal.isPending}
        onClick={() => (secret ? setSecret(undefined) : reveal.mutate())}
      >
        {secret ? "Hide" : "Reveal"}
      </Button>
      <Button onClick={() => setAsking(true)}>Renew…</Button>
    </>
  );
  const lead = (
    <>
      Signs the POST that a run's <code>callbackUrl</code> gets when the run has ended.
    </>
  );
  return (
    <Section title="Callback secret" lead={lead} actions={actions}>
      {secret && (
        <div className="page-section-body">
          <Copyable label="Secret" text={secret} />
        </div>
      )}
      {asking && (
        <FormDialog
          title="Renew the callback secret?"
          description="Callbacks are signed with the new secret from now on. Receivers that check the old one will refuse them."
          verb="Renew"
          look="danger"
          action={renew}
          onClose={() => setAsking(false)}
        />
      )}
    </Section>
  );
}
