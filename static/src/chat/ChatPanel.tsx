import { MessageSquarePlus, MessagesSquare } from "lucide-react";
import { useEffect, useState } from "react";
import { toast } from "sonner";
import { useStore } from "zustand";
import { useMe } from "../api/catalogue";
import { findNode, labelOf, type JsonMap } from "../document/model";
import { useDraft, useSession } from "../editor/session";
import { RunRequests, useRunRequests } from "../inbox/RunRequests";
import { Panel } from "../inspector/Panel";
import { ConnectModelLink } from "../setup/ConnectModel";
import { IconButton } from "../ui/Button";
import { Empty } from "../ui/States";
import { Composer } from "./Composer";
import { Conversation } from "./conversation";
import type { ChatKind } from "./kind";
import { MessageList, type Message } from "./MessageList";
import type { Transcript } from "./transcript";

const ABOUT = {
  turns: "Each message is a test run of this draft.",
  signals: "One test run takes every message, so edits apply from the next conversation.",
};

export default function ChatPanel({ kind }: { kind: ChatKind }) {
  const { editor, watch, show } = useSession();
  const me = useMe().data;
  const [conversation] = useState(() => new Conversation(editor, me?.username ?? "", watch));
  const { transcripts } = useStore(conversation.store);
  const document = useDraft((draft) => draft.document);
  useEffect(() => conversation.open(), [conversation]);

  const last = transcripts.at(-1);
  const messages = transcripts.flatMap((transcript) => transcript.messages);
  const attempt = (work: Promise<void>) =>
    void work.catch((error: unknown) =>
      toast.error("The run was not stopped", { description: (error as Error).message }),
    );
  const restart = last && (
    <IconButton label="New conversation" icon={MessageSquarePlus} onClick={() => attempt(conversation.restart())} />
  );
  return (
    <Panel
      icon={<MessagesSquare />}
      title="Chat"
      subtitle="Tool calls are real."
      actions={restart}
      onClose={() => show(undefined)}
    >
      {last ? (
        <Exchange messages={messages} last={last} document={document} />
      ) : (
        <MessageList messages={messages}>
          <Empty icon={MessagesSquare} title="Talk to this workflow">
            {ABOUT[kind]}{" "}
            {me?.hasModel === false && (
              <>
                No model is set up yet, so agents that are not pinned will fail. <ConnectModelLink />
              </>
            )}
          </Empty>
        </MessageList>
      )}
      <Composer
        busy={last?.isReplying}
        onSend={(text) => conversation.send(text, kind)}
        onStop={() => attempt(conversation.stop())}
      />
    </Panel>
  );
}

function Exchange({ messages, last, document }: { messages: Message[]; last: Transcript; document: JsonMap }) {
  const isAsking = useRunRequests(last.run).data?.some(({ kind }) => kind !== "notice");
  const node = findNode(document, last.node);
  const activity = isAsking ? "Waiting for an answer" : `${node ? labelOf(node) : "Working"}…`;
  // A reply that must fit a schema is data for the next node, not words for the reader.
  const text = findNode(document, last.stream?.node)?.replySchema ? "" : (last.stream?.text ?? "");
  const coming: Message = { id: `${last.run}:${last.messages.length}`, role: "assistant", text, activity };
  return (
    <MessageList messages={last.isReplying && last.messages.length > 0 ? [...messages, coming] : messages}>
      <RunRequests run={last.run} />
    </MessageList>
  );
}
