from typing import Annotated

from ninja import Router
from pydantic import StringConstraints

from editor.accounts.authentication import ApiRequest
from editor.accounts.roles import Role
from editor.connections.modelling import setup
from editor.rest.paging import Page
from editor.rest.shapes import In, Out
from providers.config.base import Name
from providers.models.diagnosis import Diagnosis
from providers.models.failures import Kind
from providers.models.registry import installed_drivers
from runtime.language.data import JsonObject

router = Router(tags=["models"], by_alias=True)


class ProviderTypeOut(Out):
    type: str
    display_name: str
    description: str
    config_schema: JsonObject


class ProviderIn(In):
    type: Name
    config: JsonObject


class ModelIn(ProviderIn):
    model: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class DiagnosisOut(Out):
    problem: Kind | None
    message: str
    models: list[str]


@router.get("/provider-types", response=Page[ProviderTypeOut])
def list_provider_types(request: ApiRequest) -> Page[ProviderTypeOut]:
    request.actor.require(Role.ADMIN)
    items = [
        ProviderTypeOut(
            type=kind,
            display_name=driver.display_name,
            description=driver.description,
            config_schema=driver.config.model_json_schema(),
        )
        for kind, driver in installed_drivers().items()
    ]
    return Page(items=items, next=None)


@router.post("/model-setup/models", response=DiagnosisOut)
def find_models(request: ApiRequest, body: ProviderIn) -> Diagnosis:
    """Asks a provider which models it offers. Stores nothing."""
    return setup.find_models(request.actor, body.type, body.config)


@router.post("/model-setup", response=DiagnosisOut)
def connect_model(request: ApiRequest, body: ModelIn) -> Diagnosis:
    """Sends a test message. If `problem` is null, the model is now the role `general`."""
    return setup.connect_model(request.actor, body.type, body.config, body.model)
