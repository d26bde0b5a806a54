"""Time zones by their IANA names. The `tzdata` package serves a machine that has none."""

from datetime import UTC, tzinfo
from functools import cache
from typing import Annotated

from pydantic import AfterValidator, Field


def zone_named(name: str | None) -> tzinfo:
    from zoneinfo import ZoneInfo

    return ZoneInfo(name) if name else UTC


@cache
def _names() -> dict[str, str]:
    from importlib.resources import files

    listed = files("tzdata").joinpath("zones").read_text(encoding="utf-8")
    return {name.lower(): name for name in listed.split()}


def _known(name: str) -> str:
    if (known := _names().get(name.strip().lower())) is None:
        raise ValueError("it is no IANA time zone; give a name such as Europe/Lisbon or UTC")
    return known


TimeZone = Annotated[str, Field(max_length=100), AfterValidator(_known)]
