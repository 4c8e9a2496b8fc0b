"""What a `NAME.test.yaml` file holds."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator
from pydantic_core import ErrorDetails

from runtime.engine.journal import Status
from runtime.language.field_errors import fields_of, is_model, options_of
from runtime.language.wording import choose_from
from runtime.nodes.fields import Part, RouteName
from runtime.times import parse_moment


class MockError(Part):
    code: str
    message: str = "The mock failed."
    in_doubt: bool = False


class MockCall(Part):
    name: str = Field(description="The tool as the model knows it: a permission's id, or ask_user.")
    arguments: Any = {}
    id: str | None = Field(None, description="The call's id. By default one is made up.")


class Mock(Part):
    """One attempt's result. `says` and `calls` script a single model call, and leave the agent's loop to run."""

    output: Any = None
    route: RouteName | None = None
    error: MockError | None = None
    says: Any = None
    calls: list[MockCall] = []

    @property
    def scripts_the_model(self) -> bool:
        return bool({"says", "calls"} & self.model_fields_set)


class Answer(Part):
    decision: Literal["approve", "decline", "submit", "retry", "done", "fail"]
    arguments: dict[str, Any] | None = None
    value: Any = None
    comment: str | None = None
    by: str | None = None


class Signal(Part):
    name: str
    payload: Any = None
    signal_id: str | int | None = None


class Expectation(Part):
    status: Status | None = None
    outcome: RouteName | None = None
    output: Any = None
    error: str | None = None
    visits: dict[str, int] = {}
    inputs: dict[str, list[Any]] = {}


class Case(Part):
    name: str = "unnamed"
    input: Any = Field(default_factory=dict)
    context: dict[str, Any] = {}
    now: Annotated[str, AfterValidator(parse_moment)] | None = Field(None, description="When virtual time starts.")
    mocks: dict[str, list[Mock]] = {}
    answers: dict[str, list[Answer | None]] = {}
    signals: list[Signal] = []
    stays_waiting: bool = Field(False, description="Time stands still once `expect.visits` are reached.")
    expect: Expectation = Expectation()


class CaseFile(Part):
    workflow: str | dict[str, Any]
    cases: list[Case] | None = Field(None, min_length=1)
    problems: list[str] | None = None

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if (self.cases is None) == (self.problems is None):
            raise ValueError("give either cases or problems")
        return self


def cause_of(error: ErrorDetails, model: type[Part]) -> str:
    """Why a value for that model was refused."""
    if error["type"] != "extra_forbidden":
        return error["msg"]
    held: Any = model
    for part in error["loc"][:-1]:
        held = options_of(fields_of(held)[str(part)][1].annotation if is_model(held) else get_args(held)[-1])[0]
    return f"There is no such field. {choose_from(str(error['loc'][-1]), list(fields_of(held)))}"
