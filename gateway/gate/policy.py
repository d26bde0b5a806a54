"""Reads `gate.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from gateway.decoding import decode_text
from gateway.gate.action import Action, Decision

Names = Annotated[
    list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v), Field(min_length=1)
]
_STRICT = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class Rule(BaseModel):
    model_config = _STRICT

    decision: Decision
    operation: Names = ["*"]
    dataset: Names = ["*"]
    client: Names = ["*"]
    min_characters: int = Field(default=0, ge=0)
    max_characters: int | None = Field(default=None, ge=0)

    def matches(self, operation: str, client: str | None, action: Action, dataset: str) -> bool:
        size = action.characters
        return (
            not {"*", operation, action.kind}.isdisjoint(self.operation)
            and matches_any(_composed(dataset), self.dataset)
            and matches_any(_composed(client or ""), self.client)
            and self.min_characters <= size
            and (self.max_characters is None or size <= self.max_characters)
        )


class Policy(BaseModel):
    model_config = _STRICT

    credentials: Decision = "review"
    rule: list[Rule] = []


@dataclass(frozen=True)
class BrokenPolicy:
    problem: str


def matches_any(name: str, patterns: Collection[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def read_policy(path: Path, operations: Collection[str]) -> Policy | BrokenPolicy:
    """`operations` are the names that a rule may use: a misspelt one would never match."""
    try:
        text = _composed(decode_text(path.read_bytes()))
    except FileNotFoundError:
        return BrokenPolicy("it is a link to nothing") if path.is_symlink() else Policy()
    except OSError as error:
        return BrokenPolicy(f"it cannot be read: {error.strerror}")
    except ValueError as error:
        return BrokenPolicy(str(error))
    try:
        policy = Policy.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        last = text.rstrip().count("\n") + 1
        return BrokenPolicy(str(error).replace("at end of document", f"at line {last}"))
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the better clue.
        first = min(error.errors(), key=lambda e: e["type"] != "extra_forbidden")
        message = "no such key" if first["type"] == "extra_forbidden" else first["msg"]
        return _broken_at(text, first["loc"], message)
    for index, rule in enumerate(policy.rule):
        if not set(rule.operation) <= {"*", *operations}:
            known = ", ".join(sorted(operations))
            return _broken_at(text, ("rule", index, "operation"), f"it must be among {known}")
    return policy


def _composed(text: str) -> str:
    """An accent has two encodings that look alike, and a block must catch both."""
    return unicodedata.normalize("NFC", text)


def _broken_at(text: str, place: tuple[int | str, ...], message: str) -> BrokenPolicy:
    """tomllib keeps no positions, so the key is looked for under its rule's header."""
    lines = text.split("\n")
    start = 0
    headers = [n for n, line in enumerate(lines) if re.match(r"\s*\[\[\s*rule\s*\]\]", line)]
    if len(place) > 1 and isinstance(place[1], int) and place[1] < len(headers):
        start = headers[place[1]]
    end = next((n for n in headers if n > start and len(place) > 1), len(lines))
    key = [part for part in place if isinstance(part, str)][-1]
    pattern = re.compile(rf"[\s\[\"']*{re.escape(key)}\b")
    line = next((n for n in range(start, end) if pattern.match(lines[n])), start)
    return BrokenPolicy(f"`{key[:40]}`: {message} (at line {line + 1})")
