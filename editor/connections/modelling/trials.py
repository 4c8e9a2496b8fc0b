"""Test connection, for entries that are stored. Each result becomes the entry's health."""

import asyncio

from django.conf import settings

from editor.connections.health import record_health
from editor.connections.services import workspace_config
from providers.config.entries import Config
from providers.models.diagnosis import Diagnosis, Examination
from providers.models.failures import NOT_THE_PROVIDERS

UNREADABLE = Diagnosis("setup", "Its secrets were stored under another FLOWYARD_SECRET_KEY. Enter them again.")


def examine(config: Config, provider: str) -> Examination:
    return Examination(config, provider, settings.ALLOWED_NETWORKS)


def try_role(workspace_id: int, role: str) -> Diagnosis:
    return _try_role(workspace_id, workspace_config(workspace_id), role)


def try_provider(workspace_id: int, name: str) -> Diagnosis:
    """A list of models says nothing of credit, and some need no key, so one of its roles is sent a message too."""
    config = workspace_config(workspace_id)
    if name not in config.providers:
        return UNREADABLE
    if role := next((role for role, model in config.models.items() if model.provider == name), None):
        return _try_role(workspace_id, config, role)
    found = asyncio.run(examine(config, name).of_listing())
    if found.problem or config.providers[name].driver.list_models:
        _record(workspace_id, "providers", name, found)
    return found


def _try_role(workspace_id: int, config: Config, role: str) -> Diagnosis:
    model = config.models[role]
    if model.provider not in config.providers:
        return Diagnosis("setup", f'Its provider "{model.provider}" is missing, or its secrets cannot be read.')
    found = asyncio.run(examine(config, model.provider).of_model(model))
    _record(workspace_id, "models", role, found)
    if found.problem not in NOT_THE_PROVIDERS:
        _record(workspace_id, "providers", model.provider, found)
    return found


def _record(workspace_id: int, section: str, name: str, found: Diagnosis) -> None:
    record_health(workspace_id, section, name, found.message if found.problem else None)
