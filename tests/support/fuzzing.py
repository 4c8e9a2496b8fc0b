"""Seeded damage to real workflows and expressions. For longer: python -m tests.support.fuzzing FIRST_SEED COUNT"""

import json
import random
import re
import sys
import traceback
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from runtime.checker import check
from runtime.checker.codes import CODES
from runtime.engine.plan import Plan
from runtime.errors import StepError
from runtime.language.filters import FILTERS, TESTS
from runtime.language.loader import content_hash, to_workflow
from runtime.language.problems import InvalidWorkflow
from runtime.language.values import compile_value
from runtime.language.yaml_text import dump_yaml, parse_yaml
from tests.support.checking import document
from tests.support.garbage import WORDS

ROOT = Path(__file__).parents[2]
SIGNS = [
    *"[]{}:,-?&*!|>'\"#%\\\t\n\r \0\x85\xa0\u2028\ufeff",
    ": ",
    "- ",
    "&a ",
    "*a",
    "<<: ",
    "---\n",
    "{{",
    "{%",
    "\\ud800",
]
ODD = [
    None,
    True,
    0,
    -1,
    1.5,
    -0.0,
    1e308,
    5e-324,
    2**63,
    -(10**300),
    "",
    " ",
    "\0",
    "é\u0301🙂",
    "İß",
    "٣",
    "²",
    "a" * 300,
]
ODD += [[], {}, [[]], [None, 1, "a"], [{"a": 1}, {"a": None}, {}], {"a": {"b": [1]}}, [1e308, 1e308], [[1, 2], ["a"]]]
ODD += [
    "%s %(a)s %99999999d",
    "{0}",
    "(",
    "(a)|\\9",
    "\\1\\g<x>",
    "a.b",
    "%Z%",
    "UTC",
    "../UTC",
    "Europe",
    "http://[",
    "1e999",
]
ODD += [
    "0001-01-01T00:00:00+14:00",
    "9999-12-31T23:59:59-12:00",
    "2027-01-04",
    "999999999d",
    "0s",
    "nan",
    "upper",
    "odd",
]
SCHEMA_KEYS = "$ref $id $schema $defs $dynamicRef anyOf oneOf not if const pattern patternProperties prefixItems format"
SCHEMA_KEYS += (
    " additionalProperties minimum multipleOf minLength when write timeout retry cases tools kind format pins"
)
KEYS = [*WORDS, *SCHEMA_KEYS.split()]
OPERATORS = ["+", "-", "*", "/", "//", "%", "**", "~", "==", "<", "in", "and", "or", "if"]


@cache
def sources():
    examples = (path for path in sorted(ROOT.glob("examples/*.yaml")) if ".test" not in path.name)
    return [*(path.read_text() for path in examples), *(code.example for code in CODES.values())]


def expression(chance, depth=2):
    if not depth or chance.random() < 0.2:
        at = chance.randrange(len(ODD))
        return chance.choice([f"input[{at}]", json.dumps(ODD[at])])
    one, two, *more = (f"({expression(chance, chance.randrange(depth))})" for _ in range(4))
    arguments = ", ".join([two, *more][: chance.choice([0, 0, 1, 1, 1, 2, 2, 3])])
    filtered = f"{one} | {chance.choice(sorted(FILTERS))}({arguments})"
    tested = f"{one} is {chance.choice(sorted(TESTS))}({arguments})"
    others = [f"{one}[{two}]", f"{one}[{two}:{more[0]}:{more[1]}]", f"range({arguments})", f"{{{one}: {two}}}"]
    return chance.choice([*[filtered] * 6, tested, f"{one} {chance.choice(OPERATORS)} {two}", chance.choice(others)])


def with_slips(chance, text):
    pieces = re.findall(r"\w+|\W", text) or [""]
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces))
        pieces[at] = chance.choice(["", chance.choice(pieces), pieces[at] + chance.choice(SIGNS), chance.choice(KEYS)])
    return "".join(pieces)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def with_odd_parts(chance, text):
    with suppress(InvalidWorkflow):
        data = parse_yaml(text).data
        for _ in range(chance.randint(1, 4)):
            (holder, key), (other, its_key) = chance.choices(list(places(data)), k=2)
            choices = [chance.choice(ODD), chance.choice(KEYS), other[its_key], {"expr": expression(chance)}]
            key = chance.choice([key, key, chance.choice(KEYS)]) if isinstance(holder, dict) else key
            holder[key] = json.loads(json.dumps(chance.choice(choices)))
        return json.dumps(data)
    return text


def require_report(text):
    """The problems can be sent, and a document with no error can be stored, exported and made ready to run."""
    try:
        parsed = parse_yaml(text)
        problems = check(parsed.data, line_of=parsed.line_of)
    except InvalidWorkflow as refusal:
        parsed, problems = None, refusal.problems
    assert all(problem.code in CODES and problem.message and problem.fix for problem in problems)
    json.dumps([asdict(problem) for problem in problems], ensure_ascii=False, allow_nan=False).encode()
    if not any(problem.severity == "error" for problem in problems):
        assert content_hash(parse_yaml(dump_yaml(parsed.data)).data) == content_hash(parsed.data)
        if parsed.data.get("kind") != "playbook":
            Plan(to_workflow(parsed.data), {})


def fuzz_document(seed):
    chance = random.Random(seed)
    require_report(chance.choice([with_slips, with_odd_parts, with_odd_parts])(chance, chance.choice(sources())))


def fuzz_expression(seed):
    chance = random.Random(seed)
    source = expression(chance)
    loop = f"{{% for a, b in {source} %}}{{{{ loop.index ~ a }}}}{{% else %}}{{{{ {source} }}}}{{% endfor %}}"
    form, source = ("template", loop) if chance.random() < 0.1 else ("expr", source)
    value = {form: with_slips(chance, source) if chance.random() < 0.15 else source}
    with suppress(StepError):
        json.dumps(compile_value(value)({"input": ODD}), ensure_ascii=False, allow_nan=False).encode()
    require_report(json.dumps(document({"a": {"input": value}})))


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    places_failed = set()
    for seed in range(first, first + count):
        for fuzz in (fuzz_document, fuzz_expression):
            try:
                fuzz(seed)
            except Exception as error:
                if (place := str(traceback.extract_tb(error.__traceback__)[-1])) not in places_failed:
                    places_failed.add(place)
                    print(f"{fuzz.__name__}({seed})", *traceback.format_exception(error, limit=-3), sep="\n")
    sys.exit(bool(places_failed))
