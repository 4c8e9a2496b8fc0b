"""Finds mistakes in a playbook. Its text and code are for the agent, so only their presence is checked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from pydantic import ValidationError

from runtime.language.calls import field_of
from runtime.language.data import JsonObject
from runtime.language.field_errors import Grammar, field_problems
from runtime.language.problems import Problem, Repair
from runtime.language.wording import Advice, choose_from, did_you_mean, excerpt, route_through
from runtime.playbooks.document import MAX_STEPS, STEP_TYPES, Playbook
from runtime.playbooks.outline import END, TARGET_FIELDS, Link, links_of, steps_of

GRAMMAR = Grammar(Playbook, "step", STEP_TYPES)
_WANTED = {"text": ("content", "instructions"), "code": ("content", "code"), "conditional": ("condition", "condition")}


def playbook_problems(document: JsonObject) -> list[Problem]:
    if len(field_of(document, "steps", list)) > MAX_STEPS:
        message = f"The playbook has more than {MAX_STEPS:,} steps."
        return [Problem(code="invalid-field", message=message, fix="Split it into several.", path=("steps",))]
    links = list(links_of(document))
    bad_fields = _bad_fields(document)
    bad_names = [*_repeated_ids(document), *_unknown_targets(links)]
    # Where a step leads is only a guess while its fields or names are wrong.
    flow = () if bad_fields or bad_names else chain(_traps(links), _unreachable(links), _idle_conditions(links))
    return [_with_repair(problem) for problem in chain(bad_fields, bad_names, _blanks(document), flow)]


def _bad_fields(document: JsonObject) -> list[Problem]:
    try:
        Playbook.model_validate(document)
    except ValidationError as error:
        return field_problems(error, document, GRAMMAR)
    return []


def _at(index: int, step: str, field: str, code: str, message: str, fix: str) -> Problem:
    return Problem(code=code, message=message, fix=fix, node=step, path=("steps", index, field))


def _blanks(document: JsonObject) -> Iterator[Problem]:
    if document.get("steps") == []:
        yield Problem(code="invalid-field", message="The playbook has no steps.", fix="Add one.", path=("steps",))
    for index, step in steps_of(document):
        field, noun = _WANTED.get(field_of(step, "type", str), ("", ""))
        if field and isinstance(step.get(field), str) and not step[field].strip():
            message = f'"{excerpt(step["id"])}" has no {noun}.'
            yield _at(index, step["id"], field, "invalid-field", message, f"Write its {noun}, or remove the step.")


def _repeated_ids(document: JsonObject) -> Iterator[Problem]:
    seen = set()
    for index, step in steps_of(document):
        if step["id"] in seen:
            message = f'Two steps have the id "{excerpt(step["id"])}".'
            yield _at(index, step["id"], "id", "duplicate-id", message, "Give each step an id of its own.")
        seen.add(step["id"])


def _unknown_targets(links: list[Link]) -> Iterator[Problem]:
    known = dict.fromkeys([END, *(link.source for link in links)])
    for link in links:
        if link.target not in known:
            field, means_end = TARGET_FIELDS[link.route], link.target.lower() in ("end", "stop", "done", "finish")
            message = f'"{field}" of "{excerpt(link.source)}" names "{excerpt(link.target)}", which is not a step.'
            fix = did_you_mean(link.target, END) if means_end else choose_from(link.target, known)
            yield _at(link.index, link.source, field, "unknown-node", message, fix)


def _reached(start: str, pairs: Iterable[tuple[str, str]]) -> set[str]:
    onward = defaultdict(list)
    for here, there in pairs:
        onward[here].append(there)
    reached, waiting = {start}, [start]
    for here in waiting:
        waiting += (found := set(onward[here]) - reached)
        reached |= found
    return reached


def _from_start(links: list[Link]) -> set[str]:
    return _reached(links[0].source, ((link.source, link.target) for link in links)) if links else set()


def _traps(links: list[Link]) -> Iterator[Problem]:
    trapped = _from_start(links) - _reached(END, ((link.target, link.source) for link in links))
    onward = {link.source: link for link in links if link.source in trapped}
    seen = set()
    for step in onward:
        way = []
        while step not in seen:
            seen.add(step)
            way.append(step)
            step = onward[step].target
        if step in way:
            cycle, closing = way[way.index(step) :], onward[way[-1]]
            message = f"The cycle {route_through([*cycle, step])} never ends: every way leads back into it."
            fix = f'Add a conditional with a branch that leaves the cycle, or lead one step to "{END}".'
            problem = _at(closing.index, closing.source, TARGET_FIELDS[closing.route], "no-exit", message, fix)
            yield replace(problem, nodes=tuple(cycle))


def _unreachable(links: list[Link]) -> Iterator[Problem]:
    reached = _from_start(links)
    for step, index in {link.source: link.index for link in links if link.source not in reached}.items():
        fix = 'Name it in the "next", "onTrue" or "onFalse" of another step, or remove it.'
        problem = _at(index, step, "id", "unreachable", f'No way leads from the first step to "{step}".', fix)
        yield replace(problem, severity="warning")


def _idle_conditions(links: list[Link]) -> Iterator[Problem]:
    when_true = {link.source: link.target for link in links if link.route == "true"}
    for link in links:
        if link.route == "false" and link.target == when_true[link.source]:
            place = "the end" if link.target == END else f'"{link.target}"'
            message = f'Both branches of "{link.source}" lead to {place}, so its answer changes nothing.'
            fix = 'Add a step for one of them, or name another target in "onTrue" or "onFalse".'
            yield replace(
                _at(link.index, link.source, "onFalse", "unconnected-route", message, fix), severity="warning"
            )


def _with_repair(problem: Problem) -> Problem:
    """A misspelt field is renamed, and a misspelt value replaced."""
    fix = problem.fix
    if not (isinstance(fix, Advice) and fix.meant):
        return problem
    *parent, last = (str(part).replace("~", "~0").replace("/", "~1") for part in ("", *problem.path))
    here = "/".join([*parent, last])
    operation = (
        {"op": "move", "from": here, "path": "/".join([*parent, fix.meant])}
        if problem.code == "unknown-field"
        else {"op": "replace", "path": here, "value": fix.meant}
    )
    return replace(problem, repairs=(Repair(f'Change "{excerpt(fix.word)}" to "{fix.meant}"', [operation]),))
