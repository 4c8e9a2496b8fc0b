import { lazy, Suspense } from "react";
import { chatKindOf } from "../chat/kind";
import { YamlPanel } from "../drafts/YamlPanel";
import { useAttention, useDraft } from "./session";

const AssistantView = lazy(() => import("../assistant/AssistantView"));
const ChatPanel = lazy(() => import("../chat/ChatPanel"));

export function LastingViews() {
  const view = useAttention((attention) => attention.view);
  const kind = useDraft(({ document }) => (view === "chat" ? chatKindOf(document) : undefined));
  if (view === "yaml") return <YamlPanel />;
  return (
    <Suspense fallback={<div className="panel" />}>
      {kind && <ChatPanel kind={kind} />}
      {view === "assistant" && <AssistantView />}
    </Suspense>
  );
}
