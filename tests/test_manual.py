"""The examples in the manual, and the shipped recipes, do what they say."""

import re
from pathlib import Path

import pytest

from editor.cli.local.testing import run_tests
from editor.workflows.recipes import recipes as shipped_recipes
from runtime.files import Family, read_source
from runtime.testing.files import find_test_files, run_test_file

ROOT = Path(__file__).parents[1]
PAGES = "".join((ROOT / "docs" / page).read_text() for page in ("language.md", "testing.md"))
FILES = dict(re.findall(r"```yaml\n# (\S+)\n(.*?)```", PAGES, re.DOTALL))


async def failures_in(path):
    verdicts = [verdict async for verdict in run_test_file(path)]
    assert verdicts
    return [failure for verdict in verdicts for failure in verdict.failures]


def test_every_yaml_example_is_a_named_file():
    assert len(FILES) == PAGES.count("```yaml")


@pytest.mark.parametrize("name", FILES)
async def test_a_yaml_example_has_no_problems_and_passes(name, tmp_path):
    for each, text in FILES.items():
        (tmp_path / each).write_text(text)

    if name.endswith(".test.yaml"):
        assert await failures_in(tmp_path / name) == []
    else:
        assert list(Family.of(read_source(tmp_path / name)).problems({})) == []


def test_the_python_example_runs():
    (source,) = re.findall(r"```python\n(.*?)```", PAGES, re.DOTALL)
    names = {}

    exec(source, names)

    assert names["played"].output == "filed"


def test_every_recipe_has_tests_and_passes_them():
    recipes = {file.name.removesuffix(".test.yaml") for file in find_test_files([ROOT / "examples"])}

    assert run_tests([ROOT / "examples"], None, None, as_json=False) == 0
    assert recipes == shipped_recipes().keys()
