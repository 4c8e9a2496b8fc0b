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
    assert recipes == {name for name, recipe in shipped_recipes().items() if "nodes" in recipe}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_to_a_page_and_heading_that_exist(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)

    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
            f"{file}#{anchor}"
        )
