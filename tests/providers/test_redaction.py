import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers.config.entries import Config
from providers.current import Current
from providers.redaction import RedactedStream, Redactor
from runtime.errors import CallError
from tests.providers.helpers import SECRET


def with_key(key):
    return Config.model_validate({"providers": {"main": {"config": {"apiKey": key}}}})


def with_env(**env):
    return Config.model_validate({"toolsets": {"a": {"provider": {"type": "mcp-stdio", "command": "a", "env": env}}}})


def test_a_secret_is_taken_out_of_keys_and_values_at_any_depth():
    redactor = Current(with_key(SECRET)).redactor

    assert redactor.value({SECRET: [f"a {SECRET} b", 1, None]}) == {"[redacted]": ["a [redacted] b", 1, None]}


@pytest.mark.parametrize("key", ["ollama", "EMPTY", "lm-studio", "not-needed", "sk-no-key-required", "placeholder"])
def test_placeholder_keys_are_left_alone(key):
    assert Current(with_key(key)).redactor.text(f"Try {key} today") == f"Try {key} today"


def test_settings_that_are_not_secrets_are_left_alone():
    config = with_env(CALENDAR_FILE="/srv/calendar.ics", GIT_AUTHOR="Build Robot", PATH="/usr/local/bin")
    text = "/srv/calendar.ics by Build Robot in /usr/local/bin"

    assert Current(config).redactor.text(text) == text


@pytest.mark.parametrize(
    "env",
    [
        {"API_TOKEN": SECRET},
        {"Authorization": f"Bearer {SECRET}"},
        {"OPTIONS": "--login ${SOME_PASSWORD}"},
        {"DATABASE": f"postgres://app:{SECRET}@db/app"},
    ],
)
def test_secrets_are_recognised_by_name_or_place(monkeypatch, env):
    monkeypatch.setenv("SOME_PASSWORD", SECRET)

    assert Current(with_env(**env)).redactor.text(SECRET) == "[redacted]"


def test_a_replaced_secret_stays_redacted():
    current = Current(with_key(SECRET))
    current.replace(Config())

    assert current.redactor.text(SECRET) == "[redacted]"


def test_shortening_a_message_leaves_no_part_of_a_secret():
    error = Redactor([SECRET]).error(CallError("tool", "." * 3990 + SECRET * 2, in_doubt=True))

    assert SECRET[:5] not in error.message
    assert error.in_doubt


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.sets(st.text("ab", min_size=2, max_size=5), max_size=3), st.lists(st.text("abc", max_size=4), max_size=12))
def test_a_stream_is_redacted_as_its_whole_text_would_be(secrets, pieces):
    redactor, emitted = Redactor(secrets), []
    stream = RedactedStream(redactor, emitted.append)

    for piece in pieces:
        stream.feed(piece)
    stream.finish()

    assert "".join(emitted) == redactor.text("".join(pieces))
