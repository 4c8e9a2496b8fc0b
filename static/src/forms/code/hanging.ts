import { Decoration, MatchDecorator, ViewPlugin, type DecorationSet } from "@codemirror/view";

const indents = new MatchDecorator({
  regexp: /^ *(?:- )?\S/g,
  decorate(add, from, to) {
    const hang = `${to - from + 1}ch`;
    const style = `border-left: ${hang} solid transparent; text-indent: -${hang}`;
    add(from, from, Decoration.line({ attributes: { style } }));
  },
});

/** The rest of a wrapped line goes under its start. At the margin it would read as a key of the top level. */
export const hangingIndent = ViewPlugin.define(
  (view) => ({
    lines: indents.createDeco(view),
    update(this: { lines: DecorationSet }, { view }) {
      this.lines = indents.createDeco(view);
    },
  }),
  { decorations: ({ lines }) => lines },
);
