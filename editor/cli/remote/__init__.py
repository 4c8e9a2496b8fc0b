"""The commands that work through the API of the server at FLOWYARD_URL, with FLOWYARD_TOKEN."""

import typer

from editor.cli.remote import deploy, deployments, inbox, runs, workflows


def register(app: typer.Typer) -> None:
    app.command()(deploy.deploy)
    for name, family in (("workflows", workflows), ("deployments", deployments), ("runs", runs), ("inbox", inbox)):
        app.add_typer(family.commands, name=name)
