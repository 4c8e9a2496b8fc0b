"""Text"""

import html
import re

from jinja2 import Environment, filters

from runtime.language.data import Json
from runtime.language.expressions.budget import reserve
from runtime.language.expressions.operators import interpolate
from runtime.language.filters.registry import FILTERS
from runtime.language.plain import ValueFault, as_text

MAX_WRAPPED = 200_000
_JINJA_DEFAULTS = Environment()
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<[^<>]*+>", re.DOTALL)


@FILTERS.declare("string", "safe")
def string(value: Json) -> str:
    """Text as it is, anything else as JSON. `[1, true] | string` → `"[1, true]"`"""
    return as_text(value)


@FILTERS.declare()
def upper(text: str) -> str:
    """In capitals. `'ab' | upper` → `"AB"`"""
    return text.upper()


@FILTERS.declare()
def lower(text: str) -> str:
    """In small letters. `'AB' | lower` → `"ab"`"""
    return text.lower()


@FILTERS.declare()
def capitalize(text: str) -> str:
    """A capital, then small letters. `'good DAY' | capitalize` → `"Good day"`"""
    return text.capitalize()


@FILTERS.declare()
def title(text: str) -> str:
    """Each word with a capital. `'good day' | title` → `"Good Day"`"""
    return filters.do_title(text)


@FILTERS.declare()
def trim(text: str, chars: str | None = None) -> str:
    """Without white space, or the given characters, at either end. `' a ' | trim` → `"a"`"""
    return text.strip(None if chars is None else "".join(set(chars)))


@FILTERS.declare()
def replace(text: str, old: str, new: str, count: int = -1) -> str:
    """Replaces every occurrence, or the first `count`. `'a-b-c' | replace('-', '+')` → `"a+b+c"`"""
    occurrences = text.count(old) if count < 0 else min(count, text.count(old))
    reserve(occurrences * (len(new) - len(old)))
    return text.replace(old, new, count)


@FILTERS.declare()
def split(text: str, separator: str | None = None, limit: int = -1) -> list[str]:
    """Cuts at a separator, or at white space. `'a,b' | split(',')` → `["a", "b"]`"""
    return text.split(separator, limit)


@FILTERS.declare()
def lines(text: str) -> list[str]:
    """Cuts at line ends. `'a\\nb' | lines` → `["a", "b"]`"""
    return text.splitlines()


@FILTERS.declare()
def truncate(text: str, length: int = 255, killwords: bool = False, end: str = "...", leeway: int = 5) -> str:
    """Shortens at a word, unless within `leeway` of fitting. `'one two three four' | truncate(10)` → `"one..."`"""
    if length < len(end) or leeway < 0:
        raise ValueFault(f'"truncate" cannot fit its ending into {length} characters', "Allow a greater length.")
    return filters.do_truncate(_JINJA_DEFAULTS, text, length, killwords, end, leeway)


@FILTERS.declare()
def center(text: str, width: int = 80) -> str:
    """Padded on both sides. `'a' | center(3)` → `" a "`"""
    reserve(width)
    return text.center(width)


@FILTERS.declare()
def indent(text: str, width: int | str = 4, first: bool = False, blank: bool = False) -> str:
    """Indents each line after the first. `'a\\nb' | indent(1)` → `"a\\n b"`"""
    reserve((len(text.splitlines()) + 1) * (len(width) if isinstance(width, str) else width))
    return filters.do_indent(text, width, first, blank)


@FILTERS.declare()
def wordwrap(text: str, width: int = 79, break_long_words: bool = True) -> str:
    """Breaks lines at a width. `'one two' | wordwrap(4)` → `"one\\ntwo"`"""
    if len(text) > MAX_WRAPPED:
        raise ValueFault(f'"wordwrap" takes at most {MAX_WRAPPED:,} characters', 'Shorten the text with "truncate".')
    return filters.do_wordwrap(_JINJA_DEFAULTS, text, width, break_long_words)


@FILTERS.declare()
def wordcount(text: str) -> int:
    """The number of words. `'one two' | wordcount` → `2`"""
    return filters.do_wordcount(text)


@FILTERS.declare("format")
def format_(pattern: str, *values: Json, **named: Json) -> str:
    """Fills `%s`, `%d`, `%f` and `%(name)s`, as `%` does. `'%.2f %s' | format(3, 'EUR')` → `"3.00 EUR"`"""
    return interpolate(pattern, named or list(values)) or ""


@FILTERS.declare("escape", "e", "forceescape")
def escape(text: str) -> str:
    """Safe to put in HTML. `'a < b' | escape` → `"a &lt; b"`"""
    return html.escape(text)


@FILTERS.declare()
def striptags(text: str) -> str:
    """The text of some HTML, on one line. `'<b>a</b> &amp; b' | striptags` → `"a & b"`"""
    # Jinja's own takes quadratic time in the number of tags.
    return html.unescape(" ".join(_TAG.sub("", text).split()))
