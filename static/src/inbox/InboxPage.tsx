import { lazy, Suspense } from "react";
import { Unloaded } from "../ui/States";

const Inbox = lazy(() => import("./page/Inbox"));

/** Loaded on demand, since the canvas needs only the cards. */
export const InboxPage = () => (
  <Suspense fallback={<Unloaded queries={[]} />}>
    <Inbox />
  </Suspense>
);
