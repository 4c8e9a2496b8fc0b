"""Hypothesis strategies for expressions, data and damaged workflows."""

import copy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from runtime.language.filters import FILTERS, TESTS
from runtime.nodes import NODE_TYPES


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


_KEYS = "id type nodes body start from to route expr template literal input n0 n1 error"
_SCHEMA_KEYS = "properties $ref # items required default reducer append enum allOf object"
_TRICKY = ["no", "null", "1e3", "0o7", "<<", "~", "", " ", "a: b", "- a", "one\ntwo\n", " a\nb \n\n", "---", "it's"]
WORDS = [*NODE_TYPES, *_KEYS.split(), *_SCHEMA_KEYS.split(), *_TRICKY]
texts = st.sampled_from(WORDS) | st.text(max_size=12)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts
data = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3), max_leaves=8
)

NAMES = {
    "input": {"n": 3, "x": 1.5, "text": "a b", "yes": True, "no": None, "rows": [{"n": 1}, {"n": 2}], "ns": [2, 1]}
}
_CONSTANTS = "0 -1 2 10**30 '' 'n' '%d' 'upper' 'odd' '2027-01-04' 'UTC' null [] {} now()"
_ATOMS = [*(f"input.{key}" for key in NAMES["input"]), "input", "input.gone", *_CONSTANTS.split()]
_OPERATORS = ["+", "-", "*", "/", "//", "%", "**", "~", "==", "<", "in", "not in"]
_FORMS = ["[{}, {}]", "{{{}: {}}}", "({})[{}]", "({})[{}:]", "({}).n ~ {}", "-({}) ~ {}", "range({}, {})"]


def _compound(inner):
    arguments = st.lists(inner | inner.map("attribute={}".format), max_size=2).map(", ".join)
    return st.one_of(
        st.builds("({}) {} ({})".format, inner, st.sampled_from(_OPERATORS), inner),
        st.builds(str.format, st.sampled_from(_FORMS), inner, inner),
        st.builds("({}) | {}({})".format, inner, st.sampled_from(sorted(FILTERS)), arguments),
        st.builds("({}) | {}".format, inner, st.sampled_from(sorted(FILTERS))),
        st.builds("({}) is {}({})".format, inner, st.sampled_from(sorted(filter(str.isalpha, TESTS))), arguments),
    )


expressions = st.recursive(st.sampled_from(_ATOMS), _compound, max_leaves=4)
"""Every part of one of these is evaluated: there is no `and`, `or` or `if`."""
_SIGNS = "{{ }} {% %} {# #} ( ) [ ] { } , : . | = ' \\ if else or is not for set endfor endif loop self a *a"
_PIECES = [
    *_ATOMS,
    *_OPERATORS,
    *_SIGNS.split(),
    *("{% for a in input.ns %}", "{% for a, b in input.rows if a %}", "{% endfor %}", "{% set a = 1 %}", "{{ loop }}"),
    *("{% if a %}", "{% elif 1 %}", "{% else %}", "{% endif %}", "{% set a, b = input.ns %}", "{{ a }}"),
]
soup = st.lists(st.sampled_from(_PIECES) | st.text(max_size=2), max_size=8).map(" ".join)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@st.composite
def damaged(draw, documents):
    document = copy.deepcopy(draw(documents))
    for _ in range(draw(st.integers(1, 3))):
        places = list(_places(document))
        holder, key = draw(st.randoms(use_true_random=True)).choice(places)
        action = draw(st.sampled_from(["replace", "replace", "compute", "remove", "rename"]))
        if action in ("replace", "compute"):
            holder[key] = draw(data) if action == "replace" else {"expr": draw(expressions | soup)}
        elif (removed := holder.pop(key)) is not None and action == "rename" and isinstance(holder, dict):
            holder[draw(texts)] = removed
    return document
