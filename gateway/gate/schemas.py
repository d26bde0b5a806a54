"""What a dry run's response says of the real request."""

import hashlib
from typing import Annotated

from pydantic import Field

from gateway.envelope import Shape, one_of
from gateway.gate.action import DECISIONS

GateWould = Annotated[
    str | None, one_of(*DECISIONS, about="In a dry run, what the real request would get.")
]


class WouldSend(Shape):
    """What a dry run would have sent."""

    where: str = Field(description="Cognee's address.")
    dataset: str | None = None
    characters: int | None = None
    sha256: str | None = None


def would_send(where: str, dataset: str | None, *texts: str) -> WouldSend:
    return WouldSend(
        where=where,
        dataset=dataset,
        characters=sum(map(len, texts)),
        sha256=hashlib.sha256("".join(texts).encode()).hexdigest(),
    )
