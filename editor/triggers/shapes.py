"""The settings of each type of trigger, as the API takes them and as they are stored."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, RootModel, StringConstraints, TypeAdapter

from editor.rest.shapes import In
from editor.triggers.schedules.cron import checked_cron, checked_zone
from runtime.errors import StepError
from runtime.language.data import Json
from runtime.language.values import compile_value, plain

Kind = Literal["webhook", "schedule", "mail", "form", "chat"]
SignatureStyle = Literal["github", "stripe", "standard"]


def _compiles(value: Json) -> Json:
    try:
        compile_value(plain(value))
    except StepError as error:
        raise ValueError(error.message.rstrip(".")) from None
    return value


Value = Annotated[Any, AfterValidator(_compiles)]
Input = Annotated[Value, Field(None, description="The run's input: a value of the workflow language over `event`.")]
Cron = Annotated[str, Field(max_length=200, examples=["0 9 * * MON-FRI"]), AfterValidator(checked_cron)]
TimeZone = Annotated[str, Field(max_length=60, examples=["Europe/Berlin"]), AfterValidator(checked_zone)]
Sender = Annotated[
    str, StringConstraints(to_lower=True, max_length=254, pattern=r"^(\*|(\*|[^@\s<>,*]*)@[^@\s<>,*]+)$")
]
Mailbox = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")]


class Common(In):
    enabled: bool = True

    @property
    def is_public(self) -> bool:
        return False


class Webhook(Common):
    type: Literal["webhook"]
    signature: SignatureStyle | None = Field(None, description="How the sender signs its deliveries.")
    when: Value = Field(None, description="A condition over `event`. Other deliveries are ignored.")
    delivery_id: Value = Field(None, description="Over `event`. By default the id that the sender's style has.")
    input: Input = None
    reply: Literal["json", "text", "html"] | None = Field(None, description="Answer with the run's output.")
    wait_seconds: int = Field(30, ge=1, le=600, description="How long a reply waits for the run.")


class WebhookIn(Webhook):
    signing_secret: str | None = Field(
        None, min_length=1, max_length=500, description="Never given back. Left out, the stored one stays."
    )


class Schedule(Common):
    type: Literal["schedule"]
    cron: Cron
    time_zone: TimeZone = "UTC"
    missed: Literal["latest", "skip"] = Field("latest", description="Whether the latest missed firing runs late.")
    overlap: Literal["allow", "skip"] = Field("allow", description="Whether to fire while the last run is under way.")
    input: Input = None


class Mail(Common):
    type: Literal["mail"]
    allowed_senders: list[Sender] = Field(
        min_length=1, max_length=200, description="Addresses, domains as `@example.com`, or `*` for anyone."
    )
    mailbox: Mailbox | None = Field(None, description="What comes before the @. By default one is made up.")
    replies_only: bool = Field(False, description="Start no runs: only signal the ones that have sent mail.")
    signal: str | None = Field(
        None, max_length=100, description="What a reply signals. By default `mail`, or `message`."
    )
    max_hops: int = Field(20, ge=1, le=1000, description="How many mails in a row workflows may write to each other.")
    input: Input = None

    @property
    def is_public(self) -> bool:
        return "*" in self.allowed_senders


class Hosted(Common):
    public: bool = Field(False, description="Anyone with the address may use it, without signing in.")
    title: str | None = Field(None, max_length=200, description="By default the workflow's.")
    description: str | None = Field(None, max_length=5000, description="Markdown.")
    hourly_limit: int = Field(300, ge=1, le=1_000_000, description="For all visitors who are not signed in.")

    @property
    def is_public(self) -> bool:
        return self.public


class Form(Hosted):
    type: Literal["form"]
    show_output: bool = Field(False, description="Show the run's output to the person who filled it in.")


class Chat(Hosted):
    type: Literal["chat"]
    input: Input = None


Settings = Annotated[Webhook | Schedule | Mail | Form | Chat, Field(discriminator="type")]
SETTINGS: TypeAdapter[Settings] = TypeAdapter(Settings)


class TriggerIn(RootModel[Annotated[WebhookIn | Schedule | Mail | Form | Chat, Field(discriminator="type")]]):
    pass
