import re
from pathlib import Path

from providers.config.files import load_config
from providers.config.models import ProviderConfig
from runtime.files import Family, read_source

PAGE = Path(__file__).parents[3] / "docs" / "models.md"


def test_the_files_on_the_models_page_work_together(tmp_path):
    for name, text in re.findall(r"```\w+\n# (\S+\.\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    entry = {"type": "gateway", "config": {"baseUrl": "http://127.0.0.1:9", "teamToken": "x"}}

    config, gateway = load_config(tmp_path), ProviderConfig.model_validate(entry, context={"workspace": tmp_path})

    assert (set(config.models), config.dangling_references()) == ({"general", "writer"}, [])
    assert gateway.config.secret_fields == ("team_token",)
    assert list(Family.of(read_source(tmp_path / "read-invoice.yaml")).problems({})) == []
