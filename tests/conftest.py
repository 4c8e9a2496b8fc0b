import os

from editor.cli import collect_garbage_seldom

collect_garbage_seldom()


def pytest_sessionstart():
    # pytest-django leaves this set, and processes that tests start must choose their own settings.
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)
