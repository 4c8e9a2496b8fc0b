from collections import ChainMap

import pytest

from runtime.errors import StepError
from runtime.language.values import as_text, compile_value, plain

NAMES = {
    "input": {"amount": 5, "none": None, "text": "a,b", "rows": [{"n": 2}, {"n": 1}], "sly": {"expr": "1 + 1"}},
    "state": {"items": [1, 2], "keys": "k"},
    "nodes": ChainMap({"inner": {"output": 1}}, {"my-node": {"output": {"n": 2}}}),
    "@now": "2027-01-04T09:00:00.000Z",
}


def expr(source):
    return compile_value({"expr": source})(NAMES)


def template(source):
    return compile_value({"template": source})(NAMES)


def failure(value):
    with pytest.raises(StepError) as raised:
        compile_value(value)(NAMES)
    assert raised.value.code == "expression"
    return raised.value.message


def test_values_are_computed_at_any_depth_and_literals_are_not():
    value = {"a": [{"expr": "input.amount"}, {"template": "{{ 1 }}"}], "b": {"literal": {"expr": "x"}}}
    assert compile_value(value)(NAMES) == {"a": [5, "1"], "b": {"expr": "x"}}


def test_a_map_with_more_keys_than_expr_is_data():
    assert compile_value({"expr": "x", "other": 1})(NAMES) == {"expr": "x", "other": 1}


def test_data_is_never_evaluated():
    assert expr("input.sly") == {"expr": "1 + 1"}
    assert compile_value({"template": "{{ input }}"})({"input": "{{ 1 + 1 }}"}) == "{{ 1 + 1 }}"


@pytest.mark.parametrize("written", [5, 2.5, True, None, [], [1, 2], {}])
def test_an_expression_that_yaml_has_already_read_means_itself(written):
    assert as_text(expr(written)) == as_text(written)


def test_an_unquoted_list_of_paths_is_refused_rather_than_taken_for_text():
    assert "quotes" in failure({"expr": ["input.amount"]})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 + 2.5", 3.5),
        ("7 // 2 + 7 % 2 - 2 ** 2", 0),
        ("state.items", [1, 2]),
        ("state.keys", "k"),
        ("nodes['my-node'].output.n + nodes.inner.output", 3),
        ("nodes | keys | sort", ["inner", "my-node"]),
        ("input.rows[-1].n", 1),
        ("input.rows.0.n", 2),
        ("input.text[:-2]", "a"),
        ("(1, 2)", [1, 2]),
        ("{1: 'a'}[1]", "a"),
        ("input.none or 'other'", "other"),
        ("input.none is null and input.none == null", True),
        ("1 < input.amount <= 5", True),
        ("1 in [true]", False),
        ("[1] == [1.0]", True),
        ("'n' in input.rows[0] and 'b' in input.text", True),
        ("'%03d %s%%' % [7, [true]]", "007 [true]%"),
        ("'ab' * 2 ~ [0] * 2", "abab[0, 0]"),
        ("now()", "2027-01-04T09:00:00.000Z"),
        ("input.no.such[0].path[1:] | default(1)", 1),
        ("input.none.deeper is defined", False),
        ("input.no | default(input.nor) | default(3)", 3),
        ("input.amount | default(input.no)", 5),
        ("[] | first | default('none')", "none"),
        ("input.no.n if input.no is defined else 0", 0),
        ("input.rows | sort(attribute='n') | map(attribute='n') | list", [1, 2]),
        ("[1, true, 1.0, [1], [1]] | unique", [1, True, [1]]),
        ("[{'n': 1}, {}] | map(attribute='n', default=null)", [1, None]),
        ("'1970-01-01T03:00+02:00' | format_date('%s %%s')", "3600 %s"),
        ("'\\ud83d\\ude00'", "\N{GRINNING FACE}"),
        ("'x' | int(7)", 7),
        ("'3.9' | int", 3),
        ("2.5 | round", 3),
        ("'a/b c' | urlencode", "a%2Fb%20c"),
        ("'ab' | regex_replace('$', '!')", "ab!"),
        ("'é1ü22' | regex_findall('\\d+')", ["1", "22"]),
        ("'2027-03-27T09:00' | date_add(days=1, zone='Europe/Paris')", "2027-03-28T09:00:00+02:00"),
        ("'2027-03-27T09:00' | date_add(hours=24, zone='Europe/Paris')", "2027-03-28T10:00:00+02:00"),
        ("'2027-03-28T02:30' | timezone('Europe/Paris')", "2027-03-28T03:30:00+02:00"),
    ],
)
def test_expression_gives(source, expected):
    assert expr(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        *("input.no", "[input.no]", "{'a': [input.no]}", "input.no is null", "input.no in []", "input.no == 1"),
        *("input.no ~ ''", "not input.no", "input.no or 1", "1 if input.no else 2", "input.no | length"),
        *(
            "input.no | tojson",
            "input.rows | map(attribute='no')",
            "input.rows | selectattr('no')",
            "[input.no] | length",
        ),
        *(
            "input.no | upper | default('')",
            "input.amount | default(1) + input.no",
            "input.rows[2]",
            "1 | default(2, input.no)",
            "no",
        ),
    ],
)
def test_what_is_missing_is_an_error_wherever_it_ends_up(source):
    assert source in failure({"expr": source})
    assert failure({"template": f"{{{{ {source} }}}}"})


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("input.amuont", 'Did you mean "amount"?'),
        ("state.items.length", '"| length"'),
        ("'5' > 100", '">" does not work on text and a whole number'),
        ("true + 1", "a boolean"),
        ("input.amount | length", "not a whole number"),
        ("1 / 0", "divides by zero"),
        ("(-8) ** 0.5", "fractional power"),
        ("1e308 * 10", "too large"),
        ("input.none | upper", "not null"),
        ("'nan' | float", "not a number"),
        ("'[NaN]' | fromjson", "not a number"),
        ("'{' | fromjson", "not JSON"),
        ("now() | timezone('Europe/Pariss')", "Europe/Paris"),
        ("'1 2' | parse_date('%m %m')", "a code twice"),
        ("1e18 | from_timestamp", "milliseconds"),
        ("[{'n': 1}, {}] | sum('n')", "selectattr"),
        ("'soon' | date", "not an ISO date"),
        ("'a' is matching('(?=a)')", "RE2"),
    ],
)
def test_a_failure_names_its_cause(source, cause):
    assert cause in failure({"expr": source})


@pytest.mark.parametrize("source", ["input.text.__class__", "input.text.upper", "state.items.append", "range", "self"])
def test_only_data_can_be_reached(source):
    assert failure({"expr": source})


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ({"expr": "input.amount >"}, "Complete the expression"),
        ({"expr": "{{ input.amount }}"}, "template"),
        ({"expr": "1 && 2"}, '"and"'),
        ({"expr": "1 }} 2"}, "unexpected"),
        ({"expr": "input.text.split(',')"}, "x | split"),
        ({"expr": "len(input)"}, "x | length"),
        ({"expr": "1 | uper"}, '"upper"'),
        ({"expr": "'a' | attr('upper')"}, "no filter"),
        ({"expr": "'a' | replace('b')"}, "(text, old, new, count=-1)"),
        ({"template": "{% macro m() %}{% endmacro %}"}, "kind of block"),
        ({"template": "{% include 'other' %}"}, "kind of block"),
        ({"template": "{% for a in [] recursive %}{% endfor %}"}, "kind of block"),
        ({"template": "one\n{{ 1 + }}"}, "line 2"),
    ],
)
def test_bad_syntax_is_refused_before_anything_runs(value, advice):
    with pytest.raises(StepError) as raised:
        compile_value(value)
    assert advice in raised.value.message


def test_templates_render_json_and_escape_nothing():
    assert (
        template("{{ '<é>' }} {{ [true, null] }} {{ {'a': 'é'} }} {{ null }}\n") == '<é> [true, null] {"a": "é"} null\n'
    )


def test_template_loops_know_their_place():
    source = "{% for row in input.rows %}{% set n = row.n %}{{ loop.index }}/{{ loop.length }}={{ n }}"
    assert template(source + "{{ ', ' if not loop.last }}{% endfor %}") == "1/2=2, 2/2=1"
    assert template("{% for key, n in {'a': 1} | items if n > 1 %}{{ key }}{% else %}none{% endfor %}") == "none"


def test_a_result_shares_no_container_with_the_names():
    result = expr("input")
    result["rows"][0]["n"] = 99
    assert NAMES["input"]["rows"][0]["n"] == 2
    assert type(expr("nodes")) is dict


def test_length_does_not_look_at_the_items():
    assert compile_value({"expr": "state.items | length"})({"state": {"items": [object()] * 3}}) == 3


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"expr": "'a' * 10 ** 12"}, "larger than"),
        ({"expr": "[['a' * 10000] * 1000] * 1000"}, "larger than"),
        ({"expr": "9 ** (9 ** 9)"}, "too large"),
        ({"expr": "'%999999999s' % 'a'"}, "larger than"),
        ({"expr": "'%.999999999f' | format(1)"}, "larger than"),
        ({"expr": "'a' | center(10 ** 10)"}, "larger than"),
        ({"expr": "'a\\nb' | indent(10 ** 10)"}, "larger than"),
        ({"expr": "range(10 ** 10)"}, "larger than"),
        ({"expr": "[1] | batch(10 ** 10, 0)"}, "larger than"),
        ({"expr": "('a' * 100000) | replace('a', 'b' * 100000)"}, "larger than"),
        ({"expr": "range(100000) | join('a' * 100000)"}, "larger than"),
        ({"expr": "range(1000) | map('center', 10000000)"}, "larger than"),
        ({"expr": "range(100000) | groupby('k', range(100000))"}, "larger than"),
        ({"expr": "[['A' * 9000000]] | sort(attribute='0,' * 1000)"}, "larger than"),
        ({"expr": "(" * 500 + "1" + ")" * 500}, "too deeply"),
        ({"expr": "input" + ".a" * 500}, "too deeply"),
        ({"expr": "1" + " " * 10_000}, "longer than"),
        ({"expr": "9" * 5000}, "too large"),
        ({"template": "{% set a = 'a' * 1000 %}" + "{% set a = [a, a] %}" * 60}, "larger than"),
        ({"template": "{% set a = 'a' %}" + "{% set a = a ~ a %}" * 60}, "larger than"),
        ({"template": "{% for i in range(99999) %}" + "a" * 1000 + "{% endfor %}"}, "larger than"),
        ({"template": "{% set r = range(99999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}"}, "longer"),
        ([{"expr": "'a' * 9000000"}] * 2, "larger than"),
    ],
    ids=lambda each: str(each)[:40],
)
def test_what_runs_away_is_stopped(value, cause):
    assert cause in failure(value)


def test_the_deepest_source_that_parses_also_compiles():
    assert expr("0" + " + input.amount" * 49) == 245
    assert template("{% if false %}" + "{% elif false %}" * 199 + "{% else %}last{% endif %}") == "last"
    assert template("{% for a in [1] if a %}" * 10 + "{% if a %}" * 35 + "x" + "{% endif %}" * 35 + "{% endfor %}" * 10)


def test_a_pattern_that_would_backtrack_for_ever_answers():
    assert expr("('a' * 100000 ~ '!') is matching('^(a+)+$')") is False


def test_plain_gives_a_json_copy():
    assert plain({1: (2, {"a": None}), None: True}) == {"1": [2, {"a": None}], "null": True}


def _holds_itself():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    "make", [lambda: float("nan"), lambda: b"a", lambda: {(1,): 2}, lambda: 10**400, _holds_itself, lambda: "a" * 2**24]
)
def test_plain_refuses_what_a_journal_could_not_keep(make):
    with pytest.raises(StepError, match="cannot be kept"):
        plain(make())
