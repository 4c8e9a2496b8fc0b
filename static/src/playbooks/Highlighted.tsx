import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { common, createLowlight } from "lowlight";
import { memo, type ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import "./highlighted.css";

/** Grammars are regular expressions, which are slow on long text. The rest is shown plain. */
const MOST_HIGHLIGHTED = 5000;
const lowlight = createLowlight(common);

export const LANGUAGES = lowlight.listLanguages();

export const Highlighted = memo(function Highlighted({ language, text }: { language: string; text: string }) {
  const known = lowlight.registered(language) ? language : "plaintext";
  const tree = lowlight.highlight(known, text.slice(0, MOST_HIGHLIGHTED));
  return (
    <pre className="highlighted">
      {toJsxRuntime(tree, { Fragment, jsx, jsxs }) as ReactNode}
      {text.slice(MOST_HIGHLIGHTED)}
    </pre>
  );
});
