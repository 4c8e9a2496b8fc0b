"""Puts the built web UI, the templates and the examples into the package. `editor.assets` finds them there."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = ("static/dist", "templates", "examples")


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # A checkout serves these from where they are.
        runpy.run_path(str(Path(self.root, "scripts", "build_ui.py")), run_name="__main__")
        if self.target_name == "wheel":
            build_data["force_include"] |= {folder: f"editor/bundled/{folder}" for folder in BUNDLED}
        else:
            # So that a wheel can be built from the source archive without Node.
            build_data["artifacts"].append("/static/dist")
