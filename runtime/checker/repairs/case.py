"""One problem in its document, and the JSON Patch operations that repairs are made of."""

from dataclasses import dataclass

from runtime.checker.flow import Flow
from runtime.checker.outline import Outline, Site
from runtime.language.data import Json, JsonObject
from runtime.language.problems import Path, Problem
from runtime.language.wording import Advice


def pointer(path: Path) -> str:
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)


def remove(path: Path) -> JsonObject:
    return {"op": "remove", "path": pointer(path)}


def move(source: Path, target: Path) -> JsonObject:
    return {"op": "move", "from": pointer(source), "path": pointer(target)}


@dataclass(frozen=True, slots=True)
class Case:
    problem: Problem
    document: JsonObject
    flow: Flow

    @property
    def outline(self) -> Outline:
        return self.flow.outline

    @property
    def site(self) -> Site | None:
        return self.outline.by_id.get(self.problem.node or "")

    @property
    def word(self) -> str | None:
        """The name that the problem is about."""
        return self.problem.fix.word if isinstance(self.problem.fix, Advice) else None

    @property
    def meant(self) -> str | None:
        return self.problem.fix.meant if isinstance(self.problem.fix, Advice) else None

    @property
    def is_in_source(self) -> bool:
        return self.problem.path[-1:] in (("expr",), ("template",)) and isinstance(self.at(self.problem.path), str)

    def at(self, path: Path) -> Json:
        """None if it is not there: a problem's path may lead on into a value that is computed."""
        value: Json = self.document
        for part in path:
            if isinstance(value, list) and isinstance(part, int) and part < len(value):
                value = value[part]
            else:
                value = value.get(part) if isinstance(value, dict) else None
        return value

    def put(self, path: Path, value: Json) -> JsonObject:
        """Makes the maps on the way that are not there yet."""
        while not isinstance(self.at(path[:-1]), dict if isinstance(path[-1], str) else list):
            path, value = path[:-1], {path[-1]: value}
        return {"op": "add" if isinstance(path[-1], str) else "replace", "path": pointer(path), "value": value}

    def append(self, path: Path, *items: Json) -> list[JsonObject]:
        if not isinstance(self.at(path), list):
            return [self.put(path, list(items))]
        return [{"op": "add", "path": pointer((*path, "-")), "value": item} for item in items]
