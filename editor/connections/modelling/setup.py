"""The first-run step: from a provider's type, settings and model to the role `general`."""

import asyncio
from itertools import count

import pydantic
from django.core.exceptions import ValidationError
from django.db import transaction

from editor.accounts.actors import Actor
from editor.accounts.models import Workspace
from editor.accounts.roles import Role
from editor.accounts.services import is_operator
from editor.connections.health import record_health
from editor.connections.modelling.trials import examine
from editor.connections.safeguards import require_no_operator
from editor.connections.services import apply_config, model_roles, provider_names
from editor.rest.problems import Refusal
from providers.config.entries import Config
from providers.models.diagnosis import Diagnosis
from runtime.language.data import JsonObject
from runtime.language.wording import dotted

GENERAL = "general"


def find_models(actor: Actor, kind: str, settings: JsonObject) -> Diagnosis:
    """Stores nothing."""
    config = _proposed(actor, kind, settings, model=None)
    (name,) = config.providers
    return asyncio.run(examine(config, name).of_listing())


def connect_model(actor: Actor, kind: str, settings: JsonObject, model: str) -> Diagnosis:
    """Stores the provider and the role only if the model answers."""
    config = _proposed(actor, kind, settings, model)
    (name,) = config.providers
    _require_first(actor, name)
    found = asyncio.run(examine(config, name).of_model(config.models[GENERAL]))
    if found.problem is None:
        with transaction.atomic():
            Workspace.objects.select_for_update().get(pk=actor.workspace_id)
            _require_first(actor, name)
            apply_config(actor.workspace_id, config, actor)
            record_health(actor.workspace_id, "providers", name)
            record_health(actor.workspace_id, "models", GENERAL)
    return found


def _require_first(actor: Actor, provider: str) -> None:
    if GENERAL in model_roles(actor.workspace_id) or provider in provider_names(actor.workspace_id):
        raise Refusal(409, "already-connected", f'The model role "{GENERAL}" is set up. Change it in the admin site.')


def _proposed(actor: Actor, kind: str, settings: JsonObject, model: str | None) -> Config:
    actor.require(Role.ADMIN)
    actor.require_person("connect a model")
    taken = provider_names(actor.workspace_id)
    name = next(name for number in count(1) if (name := kind if number == 1 else f"{kind}-{number}") not in taken)
    roles = {} if model is None else {GENERAL: {"provider": name, "config": {"model": model}}}
    limits = {} if is_operator(actor) else {"publicOnly": True}
    provider = {"type": kind, "config": settings} | limits
    try:
        config = Config.model_validate({"providers": {name: provider}, "models": roles})
        if limits:
            for entry in (*config.providers.values(), *config.models.values()):
                require_no_operator(entry, None)
    except pydantic.ValidationError as error:
        found = (f"{dotted(each['loc'][2:])}: {each['msg'].removeprefix('Value error, ')}." for each in error.errors())
        raise Refusal(422, "invalid-config", " ".join(found)) from None
    except ValidationError as error:
        raise Refusal(403, "forbidden", error.messages[0]) from None
    return config
