"""The browser's merge and undo, run under Node without a browser."""

import subprocess
from pathlib import Path


def test_generated_edits_merge_and_undo():
    checks = Path(__file__).with_name("merge.test.mjs")
    done = subprocess.run(["node", "--test", checks], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
