"""Form fields for the lists, maps and secrets that entries hold."""

from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminPasswordWidget, UnfoldAdminTextareaWidget

from providers.config.secrets import is_reference


def text_area() -> forms.Widget:
    widget: forms.Widget = UnfoldAdminTextareaWidget(attrs={"rows": 3, "spellcheck": "false"})
    return widget


class LinesField(forms.CharField):
    """A list, one item on each line."""

    def __init__(self, *, required: bool = False, **kwargs: Any) -> None:
        super().__init__(required=required, widget=text_area(), **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]


class PairsField(LinesField):
    """A map, as lines such as `Name: value` or `NAME=value`."""

    def __init__(self, separator: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.separator = separator

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(self.separator.join, value.items())) if isinstance(value, dict) else value

    def to_python(self, value: Any) -> Any:
        pairs = {}
        for number, line in enumerate(super().to_python(value), start=1):
            name, found, text = line.partition(self.separator.strip())
            if not (found and name.strip()):
                raise forms.ValidationError(f"Entry {number} is not of the form NAME{self.separator}VALUE.")
            pairs[name.strip()] = text.strip()
        return pairs


class SecretInput(UnfoldAdminPasswordWidget):
    def get_context(self, name: str, value: Any, attrs: Any) -> Any:
        context = super().get_context(name, value, attrs)
        if is_reference(value or ""):
            context["widget"]["type"] = "text"
        return context


class SecretField(forms.CharField):
    """Never given a stored secret: `EntryForm` puts a mask in its place."""

    def __init__(self, help_text: str = "", **kwargs: Any) -> None:
        widget = SecretInput(attrs={"autocomplete": "new-password"}, render_value=True)
        help_text = f"{help_text} Stored encrypted, and never shown again.".strip()
        super().__init__(required=False, widget=widget, help_text=help_text, **kwargs)
