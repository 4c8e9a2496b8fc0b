import re
from pathlib import Path

from providers.config.files import load_config
from tests.providers.helpers import caller, outside

DOCS = Path(__file__).parents[2] / "docs"
PAGES = "".join((DOCS / f"{page}.md").read_text(encoding="utf-8") for page in ("configuration", "toolsets", "models"))


async def test_the_files_in_the_manual_work_together(connect, tmp_path):
    for name, text in re.findall(r"```\w+\n# (\w+\.\w+)\n(.*?)```", PAGES, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    config = load_config(tmp_path)

    result = await outside(connect(**dict(config))).tools.call("ops/review", {"total": 2000}, caller(user="clerk"))

    assert all(entries for _, entries in config)
    assert config.dangling_references() == []
    assert (result.outcome, result.output) == ("unusual", {"note": "2000.00 for clerk"})
