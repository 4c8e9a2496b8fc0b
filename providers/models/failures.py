"""A model's failures in plain words, each with what to do about it."""

from pydantic_ai import exceptions as errors
from pydantic_ai.messages import ModelResponse

from providers.config.models import ModelOptions, ProviderSettings
from runtime.errors import CallError

TRY_AGAIN = "Give the node a `retry`, or the role a `fallback`."
FIXES: list[tuple[type[Exception], str]] = [
    (errors.ModelAuthenticationError, "Check the provider's apiKey."),
    (errors.ModelQuotaExceededError, "Add credit to the account, or give the role a `fallback`."),
    (errors.ModelContextWindowExceededError, "Send less input or history, or use a model with a larger context."),
    (errors.ModelNotFoundError, "Check the role's model name."),
    (errors.ModelRequestRejectedError, "Check the role's settings, and that the model supports what the node asks."),
]


def explain(error: Exception, provider: str, settings: ProviderSettings, options: ModelOptions) -> str:
    who = f'Provider "{provider}"'
    if isinstance(error, errors.ModelHTTPError):
        return f"{who} answered {error.status_code} for {options.model}: {_said(error.body)}. {_fix(error)}"
    if isinstance(error, errors.ModelConnectionError) and error.phase == "connect":
        return f"{who} could not be reached at {settings.base_url}. Check its baseUrl, and that the server is running."
    return f"{who} gave no usable reply from {options.model}: {_said(str(error) or repr(error))}. {_fix(error)}"


def check_complete(response: ModelResponse, options: ModelOptions) -> None:
    """Half a reply must not flow on as if it were whole."""
    if response.finish_reason == "length":
        fix = "Raise the role's maxTokens or the server's context size, or ask for less."
        raise CallError("model", f"{options.model} ran out of tokens before it finished. {fix}")
    if response.finish_reason == "content_filter":
        reason = (response.provider_details or {}).get("refusal", "stopped by its content filter")
        raise CallError("model", f"{options.model} refused to reply: {_said(reason)}. Change the prompt or the input.")


def _fix(error: Exception) -> str:
    if isinstance(error, errors.ModelHTTPError) and error.status_code == 404:
        return "Check the role's model name, and the provider's baseUrl, which usually ends in /v1."
    return next((fix for kind, fix in FIXES if isinstance(error, kind)), TRY_AGAIN)


def _said(body: object) -> str:
    return str(body.get("message", body) if isinstance(body, dict) else body or "no details").strip().rstrip(".")
