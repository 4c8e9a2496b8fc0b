from django.apps import AppConfig
from django.db.backends.signals import connection_created


class RunsConfig(AppConfig):
    name = "editor.runs"

    def ready(self) -> None:
        from editor.runs.storage.leases import add_clock_to_sqlite

        connection_created.connect(add_clock_to_sqlite)
