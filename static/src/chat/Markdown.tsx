import { lazy, memo, Suspense } from "react";
import "./chat.css";

const Rendered = lazy(() => import("./RenderedMarkdown"));

/** Text that anyone may have written. It shows as plain text until the renderer has loaded. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      <Suspense fallback={<p className="prose">{text}</p>}>
        <Rendered text={text} />
      </Suspense>
    </div>
  );
});
