import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

/** react-markdown has by now emptied any address that could run a script. */
function Link({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: Link,
  // Fetching an image would hand its address, and whatever a model was talked into putting there, to a stranger.
  img: ({ src, alt }) => <Link href={src}>{alt ? `Image: ${alt}` : "Image"}</Link>,
  input: ({ checked }) => <input type="checkbox" disabled checked={checked} aria-label="Done" />,
  // These scroll sideways, which must be possible by keyboard.
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
};

export default function RenderedMarkdown({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
}
