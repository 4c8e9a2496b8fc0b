"""Parses with Jinja, and refuses the parts of Jinja that the language leaves out."""

import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import Literal, cast

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.lexer import TOKEN_STRING, Lexer, Token
from jinja2.parser import Parser

from runtime.language.filters import FILTERS, FUNCTIONS, TESTS
from runtime.language.filters.registry import Function
from runtime.language.plain import ValueFault, checked_number, number_too_large
from runtime.language.wording import excerpt

Form = Literal["expr", "template"]
MAX_LENGTH = {"expr": 10_000, "template": 200_000}
MAX_NESTING = 50
MAX_PARTS = 10_000
MAX_NESTED_LOOPS = 10
MAX_BRANCHES = 200
SHORT = 500

_STATEMENTS = (nodes.Template, nodes.Output, nodes.If, nodes.For, nodes.Assign)
_METHOD_FIXES = {
    "get": "x.key | default(…)",
    "strip": "x | trim",
    "startswith": "x is startingwith(…)",
    "endswith": "x is endingwith(…)",
    "append": "x + [item]",
}
_OTHER_LANGUAGES = {"{{": "{template: …}", "&&": "and", "||": "or", "===": "==", "!==": "!=", "?": "a if test else b"}
_PLAIN_PATH = re.compile(r"(?:input|state|nodes|item|output)(?:\.[A-Za-z_][A-Za-z0-9_]*){0,20}")
_ESCAPE = re.compile(r"\\(?:([\\'\"nrt\n]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{2})|(.))", re.DOTALL)


class _Lexer(Lexer):
    """Keeps the backslash in `'\\d'`, `'\\b'` and `'\\1'`, which regular expressions need and Jinja would decode."""

    def wrap(self, stream: "Iterator[tuple[int, str, str]]", *place: str | None) -> Iterator[Token]:  # type: ignore[override]
        def protect(text: str) -> str:
            return _ESCAPE.sub(lambda escape: escape[0] if escape[1] else "\\" + escape[0], text)

        tokens = ((line, kind, protect(text) if kind == TOKEN_STRING else text) for line, kind, text in stream)
        return map(_with_whole_characters, super().wrap(tokens, *place))


def _with_whole_characters(token: Token) -> Token:
    """As in JSON, two `\\u` escapes may spell one character."""
    if token.type != TOKEN_STRING or token.value.isascii():
        return token
    return token._replace(value=token.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


class _Syntax(Environment):
    def __init__(self) -> None:
        super().__init__(keep_trailing_newline=True)
        self._own_lexer = _Lexer(self)

    @property
    def lexer(self) -> Lexer:
        return self._own_lexer


_SYNTAX = _Syntax()


def parse(form: Form, source: str) -> nodes.Node:
    """The tree is shared between callers: never change it."""
    return (_parse_short if len(source) <= SHORT else _parse_long)(form, source)


def _parse(form: Form, source: str) -> nodes.Node:
    if len(source) > MAX_LENGTH[form]:
        raise ValueFault(f"it is longer than {MAX_LENGTH[form]:,} characters", "Split it up, or use a code node.")
    if form == "expr" and _PLAIN_PATH.fullmatch(source):
        return _path(source)
    try:
        tree = _read(form, source)
    except TemplateSyntaxError as error:
        where = f" on its line {error.lineno}" if "\n" in source.strip() else ""
        cause = excerpt(error.message or "", 200).replace("'end of template'", "end").rstrip(".")
        raise ValueFault(cause + where, _syntax_fix(form, source)) from None
    except RecursionError:
        raise _too_complex() from None
    except ValueError:
        raise number_too_large() from None
    _check_tree(tree)
    return tree


# Typing leaves an entry behind for each keystroke, so only a few long ones are kept.
_parse_short, _parse_long = lru_cache(maxsize=8192)(_parse), lru_cache(maxsize=256)(_parse)


def _path(source: str) -> nodes.Node:
    """Most expressions are no more than this, and Jinja takes ten times as long over one."""
    root, *keys = source.split(".")
    return reduce(
        lambda owner, key: nodes.Getattr(owner, key, "load"), keys, cast(nodes.Expr, nodes.Name(root, "load"))
    )


def _read(form: Form, source: str) -> nodes.Node:
    if form == "template":
        return Parser(_SYNTAX, source).parse()
    parser = Parser(_SYNTAX, source, state="variable")
    tree = parser.parse_expression()
    if not parser.stream.eos:
        parser.fail(f'unexpected "{parser.stream.current.value}"')
    return tree


def _syntax_fix(form: Form, source: str) -> str:
    if form == "template":
        return "Close each {{ and {%, and put text that only looks like them between {% raw %} and {% endraw %}."
    for foreign, ours in _OTHER_LANGUAGES.items():
        if foreign in source:
            return f'Write "{ours}" in place of "{foreign}".'
    return "Complete the expression, and put text in quotes."


def _too_complex() -> ValueFault:
    return ValueFault("it is nested too deeply or has too many parts", "Split it up, or use a code node.")


def _check_tree(tree: nodes.Node) -> None:
    """The limits keep what passes here within what Python can compile."""
    waiting = [(tree, 0, 0)]
    for count, (node, depth, loops) in enumerate(waiting):
        if depth > MAX_NESTING or loops > MAX_NESTED_LOOPS or count > MAX_PARTS:
            raise _too_complex()
        _check_node(node)
        loops += isinstance(node, nodes.For)
        waiting.extend((child, depth + 1, loops) for child in node.iter_child_nodes())


def _check_node(node: nodes.Node) -> None:
    if isinstance(node, nodes.Filter | nodes.Test | nodes.Call):
        _check_call(node)
    elif isinstance(node, nodes.Const) and isinstance(node.value, int | float):
        checked_number(node.value)
    elif isinstance(node, nodes.Name) and node.ctx == "store" and node.name in ("loop", "null"):
        raise ValueFault(f'"{node.name}" cannot be given a value', "Choose another name.")
    elif isinstance(node, nodes.If) and len(node.elif_) > MAX_BRANCHES:
        raise _too_complex()
    elif isinstance(node, nodes.Tuple) and any(isinstance(item, nodes.Slice) for item in node.items):
        raise ValueFault("brackets hold more than one slice", "Write one slice, such as x[1:3].")
    elif _is_left_out(node):
        fix = 'Use only "if", "for", "set name = value" and "raw"; a code node can do the rest.'
        raise ValueFault("it uses a kind of block that templates do not have", fix)


def _is_left_out(node: nodes.Node) -> bool:
    if isinstance(node, nodes.For):
        return node.recursive
    return isinstance(node, nodes.NSRef) or (isinstance(node, nodes.Stmt) and not isinstance(node, _STATEMENTS))


def function_of(node: nodes.Filter | nodes.Test | nodes.Call) -> Function:
    if not isinstance(node, nodes.Call):
        return (FILTERS if isinstance(node, nodes.Filter) else TESTS).find(node.name)
    if isinstance(node.node, nodes.Name):
        if node.node.name in FILTERS or node.node.name == "len":
            name = "length" if node.node.name == "len" else node.node.name
            raise ValueFault(f'there is no function "{node.node.name}"', f'Use the filter: "x | {name}".')
        return FUNCTIONS.find(node.node.name)
    method = node.node.attr if isinstance(node.node, nodes.Getattr) else ""
    instead = _METHOD_FIXES.get(method) or f"x | {method if method in FILTERS else 'upper'}"
    raise ValueFault("there are no method calls", f'Use a filter or a test, such as "{instead}".')


def arguments_of(node: nodes.Filter | nodes.Test | nodes.Call) -> list[nodes.Expr]:
    return list(node.args) if isinstance(node, nodes.Call) or node.node is None else [node.node, *node.args]


def _check_call(node: nodes.Filter | nodes.Test | nodes.Call) -> None:
    function = function_of(node)
    keywords = [str(keyword.key) for keyword in node.kwargs]
    if node.dyn_args or node.dyn_kwargs or len(set(keywords)) < len(keywords) or not "".join(keywords).isascii():
        raise ValueFault(f'"{function.name}" is called wrongly', "Write out each argument once, without * or **.")
    function.check_arguments(len(arguments_of(node)), keywords)
