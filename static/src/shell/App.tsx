import { Bug } from "lucide-react";
import { ErrorBoundary, getErrorMessage, type FallbackProps } from "react-error-boundary";
import { Toaster } from "sonner";
import { Route, Switch, useLocation } from "wouter";
import { EditorPage } from "../editor/EditorPage";
import { HomePage } from "../home/HomePage";
import { InboxPage } from "../inbox/InboxPage";
import { RunPage } from "../runs/RunPage";
import { RunsPage } from "../runs/RunsPage";
import { TriggersPage } from "../triggers/TriggersPage";
import { Button } from "../ui/Button";
import { Empty, NotFound } from "../ui/States";
import { Navigation } from "./Navigation";
import "./shell.css";
import { useTheme } from "./theme";

export function App() {
  const [path] = useLocation();
  return (
    <div className="shell">
      <Navigation />
      <main>
        <ErrorBoundary key={path} FallbackComponent={Crashed}>
          <Switch>
            <Route path="/" component={HomePage} />
            <Route path="/workflows/:name">{({ name }) => <EditorPage name={name} />}</Route>
            <Route path="/deployments/:name/triggers">{({ name }) => <TriggersPage deployment={name} />}</Route>
            <Route path="/runs" component={RunsPage} />
            <Route path="/runs/:id">{({ id }) => <RunPage id={id} />}</Route>
            <Route path="/inbox" component={InboxPage} />
            <NotFound>There is no page at this address.</NotFound>
          </Switch>
        </ErrorBoundary>
      </main>
      <Toaster theme={useTheme()} position="bottom-left" offset={{ left: 72, bottom: 68 }} />
    </div>
  );
}

function Crashed({ error }: FallbackProps) {
  return (
    <Empty
      icon={Bug}
      title="This page stopped working"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      {getErrorMessage(error)}
    </Empty>
  );
}
