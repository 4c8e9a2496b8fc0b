"""Whether the tools and hosts that a node names are permitted."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from runtime.checker.findings import Finding
from runtime.language.document import ToolPermission
from runtime.language.hosts import is_granted
from runtime.language.problems import Path
from runtime.language.shapes import Shape
from runtime.language.wording import advice, closest, excerpt, suggest

if TYPE_CHECKING:
    from runtime.checker.probe import Probe

_UP_TO_THE_PATH = re.compile(r"\w+://[^/?#]*+[/?#]")
_is_granted = lru_cache(maxsize=1024)(is_granted)


def permitted_tools(probe: "Probe", name: Shape, path: Path) -> list[ToolPermission]:
    """The permissions that a name of this shape can stand for."""
    outline, everything = probe.flow.outline, probe.workflow.permissions.tools
    if outline.doubts_field("permissions") or "string" not in name.kinds:
        return []
    found = [each for each in map(outline.permission, name.texts) if each] if name.texts else everything
    if name.texts and not found:
        known = (spelling for each in everything for spelling in (each.name, each.tool))
        fix = suggest(name.texts[0], known, "Add it to permissions.tools.")
        probe.report(Finding("tool-not-permitted", f'the tool "{excerpt(name.texts[0])}" is not permitted', fix), path)
    return found


def check_host(probe: "Probe", url: Shape, path: Path) -> None:
    hosts = probe.workflow.permissions.hosts
    known = url.texts or ([url.prefix] if _UP_TO_THE_PATH.match(url.prefix) else [])
    if probe.flow.outline.doubts_field("permissions") or any(_is_granted(each, tuple(hosts)) for each in known):
        return
    if known:
        cause = f'"{excerpt(known[0])}" is not on a permitted host'
        probe.report(Finding("host-not-permitted", cause, _host_fix(known[0], hosts)), path)
    elif not hosts:
        probe.report(Finding("host-not-permitted", "no host is permitted", "Add its host to permissions.hosts."), path)


def _host_fix(url: str, hosts: list[str]) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return "Mend the address."
    if parts.scheme not in ("http", "https") or not parts.netloc:
        return "Start the address with https:// or http://, and a host."
    host = parts.netloc.rpartition("@")[2]
    near = closest(host, hosts)
    return advice(f'Add "{host}" to permissions.hosts' + (f', which has only "{near}".' if near else "."), host)
