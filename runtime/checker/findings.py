"""What a check of one value has to say, before it is known where the value stands."""

from dataclasses import dataclass

from runtime.language.problems import Path


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    cause: str
    fix: str
    is_certain: bool = True
    """Whether the step fails whenever it gets this far."""
    path: Path = ()
    """To the part of the value that is at fault."""
