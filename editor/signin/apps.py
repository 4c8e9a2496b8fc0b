from django.apps import AppConfig


class SigninConfig(AppConfig):
    name = "editor.signin"

    def ready(self) -> None:
        from editor.signin import auditing  # noqa: F401 (it connects to allauth's signals)
