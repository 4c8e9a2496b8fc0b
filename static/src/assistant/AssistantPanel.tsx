import { MessageSquarePlus, RotateCw, Sparkles } from "lucide-react";
import { useEffect, useEffectEvent, type ReactNode } from "react";
import { useStore } from "zustand";
import { useVocabulary } from "../api/catalogue";
import { Composer } from "../chat/Composer";
import { MessageList, type Message } from "../chat/MessageList";
import { useSession } from "../editor/session";
import { complain } from "../home/actions";
import { Panel } from "../inspector/Panel";
import { Button, IconButton } from "../ui/Button";
import type { Assistant } from "./assistant";
import { NoModel, Welcome } from "./Welcome";

const ROLES = ["assistant", "general"];
const WORKING: Message = { id: "working", role: "assistant", text: "", activity: "Working on it…" };

/** `children` is the proposal, if one is waiting. */
export function AssistantPanel({ assistant, children }: { assistant: Assistant; children: ReactNode }) {
  const session = useSession();
  const { messages, question, isBusy, proposal } = useStore(assistant.store);
  const roles = useVocabulary()?.modelRoles;
  const lacksModel = roles?.some((role) => ROLES.includes(role)) === false;
  const ask = (text: string) => void assistant.send(text).catch(complain("Not sent"));
  const askHandedOver = useEffectEvent(() => {
    const { question } = session.attention.getState();
    session.attend({ question: undefined });
    if (question && !lacksModel) ask(question);
  });
  useEffect(() => {
    if (roles) askHandedOver();
  }, [roles]);

  const restart = messages.length > 0 && (
    <IconButton
      label="New conversation"
      icon={MessageSquarePlus}
      disabled={isBusy || !!proposal}
      onClick={assistant.restart}
    />
  );
  return (
    <Panel
      icon={<Sparkles />}
      title="Assistant"
      subtitle="It proposes, and you decide."
      actions={restart}
      onClose={() => session.show(undefined)}
    >
      <MessageList messages={isBusy ? [...messages, WORKING] : messages}>
        {messages.length === 0 && (lacksModel ? <NoModel /> : <Welcome onAsk={ask} />)}
        {question && messages.at(-1)?.role === "error" && (
          <div>
            <Button small icon={RotateCw} onClick={() => ask(question)}>
              Try again
            </Button>
          </div>
        )}
        {!isBusy && children}
      </MessageList>
      {!lacksModel && (
        <Composer
          busy={isBusy}
          placeholder={proposal ? "Refine the proposal" : "Describe a change, or ask a question"}
          onSend={(text) => assistant.send(text)}
          onStop={assistant.stop}
        />
      )}
    </Panel>
  );
}
