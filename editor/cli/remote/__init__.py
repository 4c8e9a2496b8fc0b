"""The commands that work through the API of the server at FLOWYARD_URL, with FLOWYARD_TOKEN."""

import typer

from editor.cli.remote import deploy, deployments, inbox, members, playbooks, runs, search, triggers, workflows


def register(app: typer.Typer) -> None:
    app.command()(deploy.deploy)
    for family in (workflows, deployments, triggers, runs, inbox):
        app.add_typer(family.commands, name=family.__name__.rpartition(".")[2])
    for module in (playbooks, search, members):
        module.register(app)
