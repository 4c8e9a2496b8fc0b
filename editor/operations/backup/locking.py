"""A backup copies files after their rows, so none may be deleted meanwhile."""

from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout


def files_lock() -> BaseFileLock:
    return FileLock(settings.DATA_DIR / "backup.lock")


def unless_backing_up(delete_files: Callable[[], None]) -> None:
    with suppress(Timeout), files_lock().acquire(blocking=False):
        delete_files()
