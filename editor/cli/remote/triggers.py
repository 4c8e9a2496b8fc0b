"""`flowyard triggers`: what starts a deployment's runs, through the API."""

import os
from pathlib import Path
from typing import Annotated

import typer

from editor.cli.client import Client, path_of
from editor.cli.output import CommandError, JsonFlag, show, show_list, table
from editor.cli.remote.common import family
from runtime.language.data import Json, JsonObject

Deployment = Annotated[str, typer.Argument(help="The deployment's name.")]
Name = Annotated[str, typer.Argument(help="The trigger's name.")]


def list_triggers(deployment: Annotated[str | None, typer.Argument()] = None, as_json: JsonFlag = False) -> None:
    """List the triggers of one deployment, or of all."""
    items = list(Client().pages(path_of("deployments", deployment, "triggers") if deployment else "/triggers"))
    rows = [(each["deployment"], each["name"], each["settings"]["type"], _state(each), _where(each)) for each in items]
    show({"items": items}, table(("deployment", "name", "type", "state", "where or when"), rows), as_json=as_json)


commands = family("Set up webhooks, schedules, mail and hosted pages.", list_triggers)


@commands.command("set")
def set_trigger(
    deployment: Deployment,
    name: Name,
    settings: Annotated[str, typer.Argument(help="YAML or JSON, such as '{type: webhook}', or a file that holds it.")],
    secret_from: Annotated[
        str | None, typer.Option(metavar="VARIABLE", help="The environment variable with a webhook's signing secret.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a trigger, or replace its settings. Its address stays."""
    wanted = _read(settings)
    if not isinstance(wanted, dict):
        raise CommandError("invalid-request", f"{settings} holds no map of settings, such as {{type: webhook}}.")
    if secret_from and not os.environ.get(secret_from):
        raise CommandError("no-secret", f"{secret_from} is not set. Put the signing secret in it.")
    wanted |= {"signingSecret": os.environ[secret_from]} if secret_from else {}
    _show_one(_send("PUT", deployment, name, body=wanted), as_json=as_json)


@commands.command()
def rotate(deployment: Deployment, name: Name, as_json: JsonFlag = False) -> None:
    """Give a trigger a new address. The old one stops working at once."""
    _show_one(_send("POST", deployment, name, "rotate"), as_json=as_json)


@commands.command("test")
def try_trigger(
    deployment: Deployment,
    name: Name,
    sample: Annotated[str | None, typer.Option(help="What to deliver: YAML or JSON, or a file that holds it.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Deliver a sample. The run is real. Exits with 1 if the sample is refused."""
    delivery = _send("POST", deployment, name, "test", body={"sample": _read(sample) if sample else None})
    if delivery["status"] == "refused":
        raise CommandError("refused", delivery["reason"], delivery=delivery)
    show(delivery, delivery["reason"] or f"The run is {delivery['run']}.", as_json=as_json)


@commands.command()
def deliveries(deployment: Deployment, name: Name, as_json: JsonFlag = False) -> None:
    """List what came in lately, latest first."""
    items = Client().pages(path_of("deployments", deployment, "triggers", name, "deliveries"))
    show_list(items, ["at", "status", "source", "run", "reason"], as_json=as_json)


@commands.command()
def delete(deployment: Deployment, name: Name, as_json: JsonFlag = False) -> None:
    """Delete a trigger. Its runs go on."""
    _send("DELETE", deployment, name)
    show({"deleted": name}, f"Deleted the trigger {name} of {deployment}.", as_json=as_json)


def _send(method: str, deployment: str, *rest: str, body: Json = None) -> Json:
    return Client().send(method, path_of("deployments", deployment, "triggers", *rest), body)


def _read(given: str) -> Json:
    from runtime.language.problems import InvalidWorkflow
    from runtime.language.yaml_text import parse_yaml

    is_inline = given.lstrip().startswith(("{", "["))
    try:
        return parse_yaml(given if is_inline else Path(given).read_bytes()).data
    except InvalidWorkflow as error:
        first = error.problems[0]
        place = "" if is_inline else f"{given}:{first.line or 1}: "
        raise CommandError("syntax", f"{place}{first.message} {first.fix}") from None


def _show_one(trigger: JsonObject, *, as_json: bool) -> None:
    lines = [
        f"The {trigger['settings']['type']} trigger {trigger['name']} is set.",
        _where(trigger),
        trigger["problem"],
    ]
    show(trigger, "\n".join(filter(None, lines)), as_json=as_json)


def _state(trigger: JsonObject) -> str:
    return "disabled" if not trigger["settings"]["enabled"] else "has a problem" if trigger["problem"] else "enabled"


def _where(trigger: JsonObject) -> str:
    if times := trigger["times"]:
        return f"{times['words']} ({trigger['settings']['timeZone']}), next at {', '.join(times['next'][:1])}"
    return str(trigger["address"] or "")
