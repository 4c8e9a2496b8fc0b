"""The playbook canvas's edits and layout, run under Node without a browser."""

import subprocess
from pathlib import Path


def test_generated_playbooks_are_edited_and_laid_out():
    checks = Path(__file__).with_name("playbooks.test.mjs")
    done = subprocess.run(["node", "--test", checks], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
