"""Loading and searching a large OpenAPI toolset. Run from the project's root: `python -m benchmarks.large_openapi`."""

import json
import os
import tempfile
import time
from pathlib import Path

from runtime.language.yaml_text import dump_yaml
from tests.support.large_api import large_api


def timed(what, action):
    started = time.process_time()
    result = action()
    print(f"{what}: {(time.process_time() - started) * 1000:,.0f} ms of CPU")
    return result


def measure(folder):
    from editor.cli.database import open_default_workspace

    workspace = open_default_workspace().pk
    from editor.connections.catalogue import catalogued_tools, matching
    from editor.connections.listing import refresh_tool_lists
    from editor.connections.services import apply_config
    from providers.config.entries import Config

    for name, text in (("json", json.dumps(large_api())), ("yaml", dump_yaml(large_api()))):
        (folder / name).write_text(text)
        provider = {
            "type": "openapi",
            "spec": str(folder / name),
            "baseUrl": "http://127.0.0.1",
            "authToken": "unused-token",
        }
        apply_config(workspace, Config.model_validate({"toolsets": {name: {"provider": provider}}}))
        what = f"Read and store {len(text) / 1e6:.1f} MB of {name}"
        assert timed(what, lambda name=name: refresh_tool_lists(workspace, [name])) == {}
    tools = timed("First look at the catalogue", lambda: catalogued_tools(workspace))
    timed(f"Search {len(tools):,} tools", lambda: matching(catalogued_tools(workspace), "replace noun 17"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"FLOWYARD_DATA": scratch, "DATABASE_URL": "", "REDIS_URL": ""}
        measure(Path(scratch))
