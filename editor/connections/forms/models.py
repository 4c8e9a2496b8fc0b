from typing import Any

from django import forms

from editor.connections.forms.entry import EntryForm
from editor.connections.forms.fields import SecretField, headers_field, text_area
from editor.connections.services import model_roles, provider_names
from providers.config.environment import DEFAULT_MODEL
from providers.config.models import ModelOptions, ProviderSettings


def _choices(option: str) -> list[tuple[str, str]]:
    declared = ModelOptions.model_json_schema()["properties"][option]
    return [(value, value) for kind in declared.get("anyOf", [declared]) for value in kind.get("enum", [])]


class ProviderForm(EntryForm):
    base_url = forms.CharField(
        label="Base URL",
        initial=ProviderSettings().base_url,
        help_text="Any OpenAI-compatible API. For Ollama on this machine: http://localhost:11434/v1",
    )
    api_key = SecretField(label="API key", help_text="Local servers usually need none.")
    headers = headers_field()
    general_model = forms.CharField(
        label="Model",
        required=False,
        initial=DEFAULT_MODEL,
        help_text='Becomes the model role "general", which agent nodes use unless they name another.',
    )

    places = {"base_url": "config.baseUrl", "api_key": "config.apiKey", "headers": "config.headers"}
    destination = "base_url"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk and "general" not in model_roles(self.instance.workspace_id):
            self.initial.setdefault("name", "main")
            self.fields["general_model"].required = True
        else:
            del self.fields["general_model"]


class ModelRoleForm(EntryForm):
    provider = forms.ChoiceField()
    model = forms.CharField(help_text=f"As the provider names it, such as {DEFAULT_MODEL}.")
    fallback = forms.ChoiceField(required=False, help_text="The role to try when this one fails.")
    temperature = forms.FloatField(required=False)
    max_tokens = forms.IntegerField(required=False, help_text="The longest reply.")
    reasoning_effort = forms.ChoiceField(
        required=False, choices=[("", "The model's own"), *_choices("reasoningEffort")]
    )
    reply_format = forms.ChoiceField(
        choices=_choices("replyFormat"), help_text="How a node's reply schema reaches the model."
    )
    input_price = forms.FloatField(required=False, help_text="US dollars for a million tokens.")
    output_price = forms.FloatField(required=False, help_text="Needed only for models whose prices are not built in.")
    extra_body = forms.JSONField(required=False, widget=text_area(), help_text="JSON to add to each request.")

    places = {
        "provider": "provider",
        "model": "config.model",
        "fallback": "fallback",
        "temperature": "config.temperature",
        "max_tokens": "config.maxTokens",
        "reasoning_effort": "config.reasoningEffort",
        "reply_format": "config.replyFormat",
        "input_price": "config.price.input",
        "output_price": "config.price.output",
        "extra_body": "config.extraBody",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.setdefault("extra_body", {})
        other_roles = model_roles(self.instance.workspace_id) - {self.instance.name}
        self._offer("provider", sorted(provider_names(self.instance.workspace_id)))
        self._offer("fallback", ["", *sorted(other_roles)])

    def _offer(self, field: str, names: list[str]) -> None:
        self.fields[field].choices = [(name, name or "None") for name in names]  # type: ignore[attr-defined]
