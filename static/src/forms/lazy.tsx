// CodeMirror and the YAML parser load when a field first needs them.

import { lazy, Suspense } from "react";
import "./code/code.css";
import type { CodeProps } from "./code/CodeEditor";
import type { ControlProps } from "./Control";

const LazyCode = lazy(() => import("./code/CodeEditor"));
const LazyYaml = lazy(() => import("./code/YamlEditor"));

export function Code(props: CodeProps) {
  return (
    <Suspense fallback={<pre className="input code-waiting prose">{props.text}</pre>}>
      <LazyCode {...props} />
    </Suspense>
  );
}

export function Yaml(props: ControlProps & { json?: boolean }) {
  return (
    <Suspense fallback={<div className="input" />}>
      <LazyYaml {...props} />
    </Suspense>
  );
}
