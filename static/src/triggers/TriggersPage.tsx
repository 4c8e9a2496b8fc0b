import { Page } from "../shell/Page";
import { Triggers } from "./Triggers";

export function TriggersPage({ deployment }: { deployment: string }) {
  return (
    <Page title="Triggers" lead={`What starts runs of ${deployment}.`}>
      <Triggers deployment={deployment} />
    </Page>
  );
}
