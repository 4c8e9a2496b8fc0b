from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from editor.cli.client import Client, path_of
from editor.cli.output import JsonFlag, show, show_list
from editor.cli.remote.common import Limit, family
from editor.cli.remote.deploy import DespiteTests, Message
from editor.cli.remote.wording import describe_problem, facts, listed


def list_workflows(limit: Limit = 1000, as_json: JsonFlag = False) -> None:
    """List workflows."""
    workflows = islice(Client().pages("/workflows", kind="workflow"), limit)
    show_list(workflows, ["name", "title", "nodeCount", "latestVersion", "updatedAt"], as_json=as_json)


commands = family("Import, publish, compare and export workflows.", list_workflows)


@commands.command()
def inspect(name: str, as_json: JsonFlag = False) -> None:
    """Show a draft's nodes or steps, and its problems."""
    draft = Client().send("GET", path_of("workflows", name, "draft"))
    document = draft["document"]
    parts = "steps" if document.get("kind") == "playbook" else "nodes"
    nodes = document[parts] if isinstance(document.get(parts), list) else []
    outline = listed(f"{node.get('id')} ({node.get('type')})" for node in nodes if isinstance(node, dict))
    head = facts(name=name, title=document.get("title"), revision=draft["revision"])
    show(draft, "\n".join([f"{head}\n{parts}{outline}", *map(describe_problem, draft["problems"])]), as_json=as_json)


@commands.command("import")
def import_file(file: Path, as_json: JsonFlag = False) -> None:
    """Make or replace drafts from a file and the sibling files that it calls, each with its NAME.test.yaml."""
    from editor.cli.remote.publishing import save_drafts

    names = save_drafts(Client(), file)
    show({"workflows": names}, f"Saved the draft of {', '.join(names)}.", as_json=as_json)


@commands.command()
def export(
    name: str,
    version: Annotated[int | None, typer.Option(help="By default the draft.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a workflow as a file."""
    from runtime.language.yaml_text import dump_yaml

    which = ("versions", version) if version else ("draft",)
    document = Client().send("GET", path_of("workflows", name, *which))["document"]
    show(document, dump_yaml(document).removesuffix("\n"), as_json=as_json)


@commands.command("test")
def run_tests(name: str, as_json: JsonFlag = False) -> None:
    """Run the tests that are stored with a workflow on its draft. Exits with 1 if any fails."""
    found = Client().send("POST", path_of("workflows", name, "tests", "results"))
    lines = [
        f"{'✗' if each['failures'] else '✓'} {each['name']}{listed(each['failures'])}" for each in found["results"]
    ]
    reached = f"{sum(map(bool, found['coverage'].values()))} of {len(found['coverage'])} nodes reached"
    show(
        found,
        "\n".join([*lines, f"{len(lines) - found['failed']} passed, {found['failed']} failed, {reached}."]),
        as_json=as_json,
    )
    raise typer.Exit(bool(found["failed"]))


@commands.command("export-tests")
def export_tests(name: str) -> None:
    """Print a workflow's tests as a test file."""
    print(Client().text(path_of("workflows", name, "tests", "source"), "application/yaml"), end="")


@commands.command()
def publish(name: str, message: Message = "", despite_tests: DespiteTests = False, as_json: JsonFlag = False) -> None:
    """Make a version of the draft, unless nothing that affects a run has changed."""
    version = Client().send(
        "POST", path_of("workflows", name, "versions"), {"message": message, "despiteTests": despite_tests}
    )
    show(version, f"{name} is published as version {version['number']} ({version['hash'][:12]}).", as_json=as_json)


@commands.command()
def versions(name: str, limit: Limit = 50, as_json: JsonFlag = False) -> None:
    """List a workflow's versions, latest first."""
    found = islice(Client().pages(path_of("workflows", name, "versions")), limit)
    show_list(found, ["number", "author", "createdAt", "message"], as_json=as_json)


@commands.command()
def diff(name: str, before: str, after: Annotated[str, typer.Argument()] = "draft", as_json: JsonFlag = False) -> None:
    """Compare two versions. Either may be `draft`."""
    found = Client().send("GET", path_of("workflows", name, "diff"), before=before, after=after)
    show(found, found["text"].removesuffix("\n") or "Nothing that affects a run differs.", as_json=as_json)


@commands.command()
def restore(name: str, version: int, as_json: JsonFlag = False) -> None:
    """Replace the draft with a version."""
    draft = Client().send("POST", path_of("workflows", name, "versions", version, "restore"))
    show(draft, f"The draft of {name} is now version {version}.", as_json=as_json)


@commands.command()
def delete(name: str, as_json: JsonFlag = False) -> None:
    """Delete a workflow that is not deployed. Its past runs stay."""
    Client().send("DELETE", path_of("workflows", name))
    show({"name": name}, f"Deleted {name}.", as_json=as_json)
