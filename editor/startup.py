"""How every entry point gets Django going."""

import os


def choose_settings() -> None:
    # Not `setdefault`: a shell may hold this variable for some other Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "editor.settings"


def setup_django() -> None:
    import django

    choose_settings()
    django.setup()
