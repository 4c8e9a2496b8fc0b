import json

import pytest

from runtime.language.problems import InvalidWorkflow
from runtime.language.yaml_text import dump_yaml, parse_yaml

SAMPLE = "name: é\nnodes:\n  - id: a\n    source: |\n      one\n      two\n"


def refusal(text):
    with pytest.raises(InvalidWorkflow) as raised:
        parse_yaml(text)
    (problem,) = raised.value.problems
    assert problem.code == "syntax"
    return problem


def test_what_only_yaml_1_1_would_convert_stays_text():
    texts = ["no", "on", "NO", "12:30", "2027-01-04", "1_000", "0b1", "=", "y"]
    assert parse_yaml("\n".join(f"- {text}" for text in texts)).data == texts


def test_core_scalars_are_read():
    data = parse_yaml("[true, False, null, ~, 010, 0o10, 0x10, 1e3, -.5, '1', !!str 2]").data
    assert json.dumps(data) == '[true, false, null, null, 10, 8, 16, 1000.0, -0.5, "1", "2"]'


def test_data_that_only_looks_like_a_slip_is_kept():
    text = "a: {template: welcome, to: null, cc: ''}\nb:\n  template: welcome\n  to:\nc: Total:\xa05"
    assert parse_yaml(text).data == {
        "a": {"template": "welcome", "to": None, "cc": ""},
        "b": {"template": "welcome", "to": None},
        "c": "Total:\xa05",
    }


def test_a_key_with_a_no_break_space_is_dumped_so_that_it_reads_back():
    data = {"\xa0a": {"b:\xa0c": 1}}
    assert parse_yaml(dump_yaml(data)).data == data


def test_keys_are_text():
    assert list(parse_yaml("{200: a, true: b, null: c, 1.50: d}").data) == ["200", "true", "null", "1.50"]


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        "\ufeff" + SAMPLE,
        SAMPLE.replace("\n", "\r\n").encode(),
        f"---\n{SAMPLE}---\n",
        f"\n# A comment\n\n{SAMPLE}\n\n",
    ],
)
def test_files_as_editors_save_them_read_the_same(saved):
    assert parse_yaml(saved).data == parse_yaml(SAMPLE).data


def test_json_may_have_tabs_surrogate_pairs_and_long_keys():
    data = {"face": "😀\x7f", "k" * 2000: [1.5, None, {"<<": "true"}]}
    parsed = parse_yaml("\t" + json.dumps(data, indent="\t"))
    assert parsed.data == data
    assert parsed.line_of(("k" * 2000, 1)) == 5


def test_a_path_that_is_not_written_has_the_line_of_what_surrounds_it():
    parsed = parse_yaml(SAMPLE)
    assert [parsed.line_of(path) for path in [("nodes",), ("nodes", 0, "source"), ("nodes", 0, "when")]] == [2, 4, 3]


def test_aliases_become_separate_copies_and_may_be_merged():
    data = parse_yaml("a: &base {x: [1], y: 2}\nb: *base\nc: {y: 3, <<: *base}").data
    data["a"]["x"].append(9)
    assert (data["b"], data["c"]) == ({"x": [1], "y": 2}, {"x": [1], "y": 3})


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\nb: 2\na: 3", 3, "already set on line 1"),
        ('{"a": 1,\n "a": 2}', 2, "already set"),
        ("a:\n\tb: 1", 2, "spaces"),
        ("a: 1\nb: c: d", 2, "Quote"),
        ("a: {expr: x[0]}", 1, "quote"),
        ("a: {{ input.x }}", 1, "needs quotes"),
        ("a: 1\nb: {template: Hello, world}", 2, 'cuts this "template" short, after "Hello"'),
        ("a: {expr: x | default(1, true)}", 1, "quotes"),
        ("a: 1\nb:\xa02\nc: 3", 2, "no-break space"),
        ("a:\xa01\nb: 2", 1, "no-break space"),
        ("a:\n\xa0 b: 2", 2, "no-break space"),
        ("a: {b: 1, c:\xa02}", 1, "no-break space"),
        ("a: 1\nb:2\n\n\nc: 3", 2, "a space after the key"),
        ("a: 'open\nb: 2\nc: 3\n", 1, "Close the quote"),
        ("a: .nan", 1, "JSON"),
        ("a: " + "9" * 5000, 1, "JSON"),
        ("a: !!python/object:os.system {}", 1, "tag"),
        ("a: &loop [*loop]", 1, "anchor"),
        ("a: 1\n---\nb: 2", 3, "second document"),
        ("a: é\nb: \x00", 2, "control character"),
        (b"a: caf\xe9\n", None, "UTF-8"),
        ('{"a": "\\ud83d"}', None, "Unicode"),
        ("[" * 100_000, 1, "nested"),
        ("[" * 200 + "]" * 200, 1, "nested"),
        ("a" * 5_000_001, None, "5 MB"),
    ],
    ids=lambda each: repr(each)[:30],
)
def test_bad_text_is_refused_with_its_line_and_a_fix(text, line, words):
    problem = refusal(text)
    assert problem.line == line
    assert words in f"{problem.message} {problem.fix}"


def test_aliases_cannot_multiply_without_bound():
    lines = ["a0: &a0 [x]", *(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12))]
    assert "aliases" in refusal("\n".join(lines)).message
    assert "aliases" in refusal(f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 1000}]").message


def test_dumped_text_is_tidy():
    data = {"name": "no", "nodes": [{"id": "a", "tags": [1, "1e3"]}, {"id": "b", "source": "one\n  two\n"}]}
    assert dump_yaml(data) == (
        "name: 'no'\nnodes:\n  - {id: a, tags: [1, '1e3']}\n  - id: b\n    source: |\n      one\n        two\n"
    )
