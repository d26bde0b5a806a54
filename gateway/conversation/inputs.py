"""The inputs that the conversation operations share."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from gateway.inputs import IdempotencyKey, Input, Label, Many, NotBlank

MAX_CHARACTERS = 1_000_000

Said = Annotated[str, Field(max_length=MAX_CHARACTERS), NotBlank]
Labels = Annotated[
    Many[Annotated[str, Field(max_length=200), NotBlank]],
    Field(max_length=100),
    AfterValidator(lambda labels: list(dict.fromkeys(label.strip() for label in labels))),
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
