"""The inputs that the conversation operations share."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, Field

from gateway.conversation.time_zones import TimeZone
from gateway.inputs import IdempotencyKey, Input, Label, Many, NotBlank

MAX_CHARACTERS = 1_000_000

Said = Annotated[str, Field(max_length=MAX_CHARACTERS), NotBlank]
Labels = Annotated[
    Many[Annotated[str, Field(max_length=200), NotBlank]],
    Field(max_length=100),
    AfterValidator(lambda labels: list(dict.fromkeys(label.strip() for label in labels))),
]
Replaces = Annotated[
    Label | None, Field(description="The id of this user's memory that the new one supersedes.")
]
UsersTimeZone = Annotated[
    TimeZone | None,
    Field(description="The user's IANA time zone. It is kept, for `think` to use by default."),
]


class ForUser(Input):
    user: Label = Field(description="Whose conversation it is. Case and spaces count.")


class Remembering(ForUser):
    """A request that may store a memory."""

    memory_type: Literal["insight", "fact", "preference", "pattern", "connection"] = Field(
        default="insight", description="What kind of memory it is."
    )
    importance: float = Field(default=0.5, ge=0, le=1, description="The memory's, from 0 to 1.")
    tags: Labels = Field(default=[], description="The memory's tags. They are searched too.")
    idempotency_key: IdempotencyKey = None

    if TYPE_CHECKING:  # each subclass declares these itself, since a new field has to come last
        replaces: str | None = None
        timezone: str | None = None
