import { Bug } from "lucide-react";
import { lazy, Suspense, useEffect, useRef, useState } from "react";
import { ErrorBoundary, getErrorMessage, type FallbackProps } from "react-error-boundary";
import { Toaster } from "sonner";
import { Route, Switch, useLocation } from "wouter";
import { useMe } from "../api/catalogue";
import { ApiError } from "../api/client";
import { access } from "../api/socket";
import { keepWorkspace } from "../api/workspace";
import { EditorPage } from "../editor/EditorPage";
import { HomePage } from "../home/HomePage";
import { InboxPage } from "../inbox/InboxPage";
import { Button } from "../ui/Button";
import { Empty, NotFound, Unloaded } from "../ui/States";
import { Navigation } from "./Navigation";
import { Outside } from "./Outside";
import "./shell.css";
import { useTheme } from "./theme";

const AgentsPage = lazy(() => import("../agents/AgentsPage"));
const OperationsPage = lazy(() => import("../operations/OperationsPage"));
const WorkspacePage = lazy(() => import("../workspace/WorkspacePage"));
const DeploymentPage = lazy(() => import("../deployments/page/DeploymentPage"));
const DeploymentsPage = lazy(() => import("../deployments/DeploymentsPage"));
const TestsPage = lazy(() => import("../testing/TestsPage"));
const RunPage = lazy(() => import("../inspection/RunPage"));
const RunsPage = lazy(() => import("../inspection/list/RunsPage"));
const TokensPage = lazy(() => import("../account/TokensPage"));
const VersionsPage = lazy(() => import("../versions/VersionsPage"));

keepWorkspace();

export function App() {
  const [path] = useLocation();
  const theme = useTheme();
  useLandingInInbox();
  if (useIsOutside()) return <Outside />;
  return (
    <div className="shell">
      <Navigation />
      <main>
        <ErrorBoundary key={path} FallbackComponent={Crashed}>
          <Suspense fallback={<Unloaded queries={[]} />}>
            <Switch>
              <Route path="/" component={HomePage} />
              <Route path="/workflows/:name">{({ name }) => <EditorPage name={name} />}</Route>
              <Route path="/workflows/:name/tests">{({ name }) => <TestsPage name={name} />}</Route>
              <Route path="/workflows/:name/versions">{({ name }) => <VersionsPage name={name} />}</Route>
              <Route path="/deployments" component={DeploymentsPage} />
              <Route path="/deployments/:name">{({ name }) => <DeploymentPage name={name} />}</Route>
              <Route path="/deployments/:name/triggers">
                {({ name }) => <DeploymentPage name={name} part="Triggers" />}
              </Route>
              <Route path="/deployments/:name/dashboard">
                {({ name }) => <DeploymentPage name={name} part="Dashboard" />}
              </Route>
              <Route path="/tokens" component={TokensPage} />
              <Route path="/agents" component={AgentsPage} />
              <Route path="/operations" component={OperationsPage} />
              <Route path="/workspace/:part?" component={WorkspacePage} />
              <Route path="/runs" component={RunsPage} />
              <Route path="/runs/:id">{({ id }) => <RunPage id={id} />}</Route>
              <Route path="/inbox/:id?" component={InboxPage} />
              <NotFound>There is no page at this address.</NotFound>
            </Switch>
          </Suspense>
        </ErrorBoundary>
      </main>
      <Toaster theme={theme} position="bottom-left" offset={{ left: "var(--toast-left, 72px)", bottom: 68 }} />
    </div>
  );
}

function useIsOutside(): boolean {
  const { error, refetch } = useMe();
  useEffect(() => {
    const look = () => void refetch();
    access.addEventListener("change", look);
    return () => access.removeEventListener("change", look);
  }, [refetch]);
  // The query forgets its error while it asks again, which it does for each component that mounts.
  const [isOutside, setOutside] = useState(false);
  if (!isOutside && error instanceof ApiError && error.code === "no-workspace") setOutside(true);
  return isOutside;
}

/** An approver comes to answer. Only the first page is changed, so the link to the workflows still works. */
function useLandingInInbox(): void {
  const [path, navigate] = useLocation();
  const role = useMe().data?.role;
  const isLanding = useRef(true);
  useEffect(() => {
    if (isLanding.current && path === "/" && role === "approver") navigate("/inbox", { replace: true });
    if (role || path !== "/") isLanding.current = false;
  }, [path, role, navigate]);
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
