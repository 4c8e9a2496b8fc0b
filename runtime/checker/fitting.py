"""Whether a value of one shape can ever meet another."""

from collections.abc import Iterator

from runtime.checker.findings import Finding
from runtime.language.problems import Path
from runtime.language.schemas import schema_for
from runtime.language.shapes import ANY, Shape
from runtime.language.wording import advice, choose_from, closest, dotted, suggest

CONTAINERS = frozenset({"object", "array"})


class Fitting:
    def __init__(self, what: str, stray_key_code: str = "unknown-path") -> None:
        self.what = what
        self.stray_key_code = stray_key_code
        self.seen: set[tuple[Shape, Shape]] = set()

    def misfits(self, given: Shape, wanted: Shape, path: Path = ()) -> Iterator[Finding]:
        if given is ANY or wanted is ANY:
            return
        common = given.kinds & wanted.kinds
        if not common:
            cause = f"{self.name(path)} must be {wanted.phrase}, but it is {given.phrase}"
            yield Finding("type-mismatch", cause, _conversion(given, wanted), path=path)
        elif given.values and wanted.rules:
            yield from self.broken_rules(given, wanted, path)
        elif len(common) == 1 and common <= CONTAINERS and (given, wanted) not in self.seen:
            # Shapes share their parts, and a pair is judged once so that the work stays in proportion.
            self.seen.add((given, wanted))
            if "object" in common:
                yield from self.misfit_keys(given, wanted, path)
            else:
                yield from self.misfits(given.items, wanted.items, (*path, 0))

    def misfit_keys(self, given: Shape, wanted: Shape, path: Path) -> Iterator[Finding]:
        if not (wanted.required <= given.keys.keys() <= wanted.keys.keys()):
            yield from self.stray_and_missing_keys(given, wanted, path)
        for key, held in given.keys.items():
            if key in given.required:
                yield from self.misfits(held, wanted.at(key), (*path, key))

    def stray_and_missing_keys(self, given: Shape, wanted: Shape, path: Path) -> Iterator[Finding]:
        absent = [key for key in wanted.keys if key not in given.keys]
        strays = [key for key in given.keys if key in given.required and wanted.lacks(key)]
        for key in strays:
            cause = f'{self.name(path)} may not have the key "{key}"'
            yield Finding(self.stray_key_code, cause, choose_from(key, absent), path=(*path, key))
        misspelt = {closest(key, absent) for key in strays}
        for key in sorted(key for key in wanted.required if given.lacks(key) and key not in misspelt):
            near = closest(key, (other for other in given.keys if other not in wanted.keys))
            fix = advice(f'Rename "{near}" to "{key}".', near, key) if near else f'Add "{key}".'
            yield Finding("type-mismatch", f'{self.name(path)} must have the key "{key}"', fix, path=path)

    def broken_rules(self, given: Shape, wanted: Shape, path: Path) -> Iterator[Finding]:
        try:
            mistakes = [schema_for(wanted.rules).error(value) for value in given.values]
        except ValueError:
            return  # Rules of an older draft, which mean nothing apart from their schema.
        if all(mistakes):
            fix = suggest(str(given.values[0]), wanted.texts, "Change the value, or the schema.")
            yield Finding("type-mismatch", f"{self.name(path)} is not valid: {mistakes[0]}", fix, path=path)

    def name(self, path: Path) -> str:
        return f'"{dotted(path)}" in {self.what}' if path else self.what


def _conversion(given: Shape, wanted: Shape) -> str:
    if "string" in given.kinds and any(sign in text for text in given.texts for sign in ("input.", "nodes.", "state.")):
        return "To compute it, write {expr: …}. As it stands it is plain text."
    if wanted.kinds == {"boolean"}:
        return 'Compare it with something, as in "x > 0", inside {expr: …}.'
    if "number" in wanted.kinds and "string" in given.kinds:
        return 'Convert it with "| int" or "| float", inside {expr: …}. A template always gives text.'
    return 'Convert it with "| string".' if "string" in wanted.kinds else f"Give it {wanted.phrase}."
