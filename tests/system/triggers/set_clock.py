"""`flowyard`, with the clock of its schedules read from the file `clock`."""

from datetime import datetime
from pathlib import Path

from editor.cli import main
from editor.startup import setup_django

setup_django()

from editor.server import scheduler  # noqa: E402
from editor.triggers.schedules import chore  # noqa: E402

chore.now = lambda: datetime.fromisoformat(Path("clock").read_text())
scheduler.SCHEDULE_SECONDS = 0.005
main()
