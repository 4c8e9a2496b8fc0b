"""Puts the built web UI, the templates, the examples and the guide into the package. `editor.assets` finds them."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Not every file in examples/: running one there leaves its data behind.
BUNDLED = ("static/dist", "templates", "examples/*.yaml", "examples/*.py")
BUNDLED += tuple(f"docs/{topic}.md" for topic in ("language", "nodes", "expressions", "testing"))


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # A checkout serves these from where they are.
        runpy.run_path(str(Path(self.root, "scripts", "build_ui.py")), run_name="__main__")
        if self.target_name == "wheel":
            paths = [path.relative_to(self.root) for pattern in BUNDLED for path in Path(self.root).glob(pattern)]
            build_data["force_include"] |= {str(path): f"editor/bundled/{path.as_posix()}" for path in paths}
        else:
            # So that a wheel can be built from the source archive without Node.
            build_data["artifacts"].append("/static/dist")
