"""Documents as text, and back."""

import random

import pytest

from editor.workflows.exporting import tidy_source
from editor.workflows.recipes import recipes
from runtime.language.yaml_text import parse_yaml
from tests.support.documents import create, document, refusal

TIDY = """\
name: greet
title: Greet
inputSchema: {properties: {z: {}, a: {}}}
start: run
nodes:
  - id: run
    type: code
    label: Run
    source: |
      def main(input):\x20
      \treturn 1
    input: {z: 1, a: 2}
  - {id: done, type: end}
connections:
  - {from: run, route: next, to: done}
layout: {run: [0, 0], done: [300, 0]}
"""


def backwards(entries):
    return dict(reversed(entries.items()))


def test_an_export_has_one_order_whatever_order_it_was_built_in(api):
    data = parse_yaml(TIDY).data
    data |= {key: list(map(backwards, data[key])) for key in ("nodes", "connections")}
    create(api, backwards(data | {"layout": backwards(data["layout"])}))

    assert api.get("/workflows/greet/source").content.decode() == TIDY


@pytest.mark.parametrize("name", recipes())
def test_an_exported_example_means_the_same_and_exports_the_same_again(name):
    source = tidy_source(recipes()[name])

    assert parse_yaml(source).data == recipes()[name]
    assert tidy_source(parse_yaml(source).data) == source


def test_any_text_comes_back_from_a_block():
    chance = random.Random(4)
    pieces = ["\n", "\n", " ", "\t", "a", "#", "- ", ": ", "---", "...", "\r", "\xa0", "\ufeff", "\u2028", "😀", "'"]
    for _ in range(1500):
        text = "".join(chance.choices(pieces[: chance.randint(4, len(pieces))], k=chance.randint(1, 8)))
        data = {"name": "a", "description": text, "nodes": [{"input": [text, {text: text}]}], "last": text}
        assert parse_yaml(tidy_source(data)).data == data


@pytest.mark.parametrize("field", ["nodes", "connections", "permissions", "pins", "layout"])
@pytest.mark.parametrize("junk", [7, [7, None, {"id": [], "type": {}, "body": 7}], {"tools": [7], "done": 7}])
def test_a_draft_of_any_shape_can_be_written(api, field, junk):
    data = document("one") | {field: junk}
    assert api.post("/sources/write", {"document": data}).json()["document"] == data


def test_reading_and_writing_give_problems_their_lines_and_save_nothing(api_as):
    viewer = api_as("viewer")
    read = viewer.post("/sources/read", {"source": "nodes: [{id: a, type: end}]\nname: one\n\nstart: nowhere"}).json()
    written = viewer.post("/sources/write", {"document": read["document"]}).json()

    for answer, line in ((read, 4), (written, 2)):
        assert ("unknown-node", line) in [(problem["code"], problem["line"]) for problem in answer["problems"]]
    assert viewer.get("/workflows").json()["items"] == []


def test_text_that_cannot_be_read_is_refused_with_its_line(api):
    response = api.post("/sources/read", {"source": "name: one\ntitle: a: b"})
    assert (*refusal(response), response.json()["problems"][0]["line"]) == (422, "invalid-workflow", 2)


def test_text_pasted_with_its_code_fence_is_read_and_keeps_its_lines(api):
    draft = api.post("/workflows", {"source": "\n```yaml\r\nname: one\nbogus: '```'\n```\n"}).json()

    assert draft["document"] == {"name": "one", "bogus": "```"}
    assert ("unknown-field", 4) in [(problem["code"], problem["line"]) for problem in draft["problems"]]
