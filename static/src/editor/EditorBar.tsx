import { FileCode, FlaskConical, MessagesSquare, Play, SlidersHorizontal, Sparkles } from "lucide-react";
import { toast } from "sonner";
import { useLocation } from "wouter";
import { useMayEdit } from "../api/catalogue";
import { chatKindOf } from "../chat/kind";
import { nodesOf } from "../document/model";
import { testsLink } from "../testing/link";
import { Button } from "../ui/Button";
import { DraftBar } from "./DraftBar";
import { errorsIn, ProblemCount } from "./ProblemCount";
import { isLasting, useAttention, useDraft, useSession, type View } from "./session";

export function EditorBar() {
  const { editor, show, attend } = useSession();
  const { name, problems } = useDraft((draft) => draft.saved);
  const isEmpty = useDraft(({ document }) => nodesOf(document).length === 0);
  const canChat = useDraft(({ document }) => !!chatKindOf(document));
  const view = useAttention(({ view, selection }) => (isLasting(view) || selection.length !== 1 ? view : undefined));
  const [, navigate] = useLocation();
  const mayEdit = useMayEdit();
  const toggles = (own: View) => ({
    "aria-pressed": view === own,
    onClick: () => show(view === own ? undefined : own),
  });

  async function run() {
    await editor.save();
    if (!errorsIn(editor.state.saved.problems)) {
      attend({ askingToRun: true });
      return;
    }
    show("problems");
    toast.error("Fix the errors before running");
  }

  const action = (
    <Button look="primary" icon={Play} disabled={isEmpty} onClick={() => void run()}>
      Run
    </Button>
  );
  return (
    <DraftBar action={action}>
      {!isEmpty && (
        <Button look="quiet" {...toggles("problems")}>
          <ProblemCount problems={problems} />
        </Button>
      )}
      {mayEdit && (
        <Button look="quiet" icon={Sparkles} title="Assistant" {...toggles("assistant")}>
          <span className="bar-label">Assistant</span>
        </Button>
      )}
      <Button look="quiet" icon={SlidersHorizontal} title="Settings" {...toggles("settings")}>
        <span className="bar-label">Settings</span>
      </Button>
      <Button look="quiet" icon={FileCode} title="YAML" {...toggles("yaml")}>
        <span className="bar-label">YAML</span>
      </Button>
      {mayEdit && canChat && (
        <Button look="quiet" icon={MessagesSquare} title="Chat" {...toggles("chat")}>
          <span className="bar-label">Chat</span>
        </Button>
      )}
      <Button
        look="quiet"
        icon={FlaskConical}
        title="Tests"
        onClick={() => void editor.save().then(() => navigate(testsLink(name)))}
      >
        <span className="bar-label">Tests</span>
      </Button>
    </DraftBar>
  );
}
