"""Finds a text among a dataset's items."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gateway.cognee.replies import Item
from gateway.ops.ingest.outcome import content_hash, item_name


@dataclass(frozen=True)
class Part:
    sha256: str
    node_set: str | None
    text: str = field(repr=False)


class Listing:
    """A dataset's items, found by the text that they hold."""

    def __init__(self, items: Mapping[str, Item]) -> None:
        self.items = items
        self._by_content = {item.content_hash: item for item in items.values()}
        self._by_name = {item.name: item for item in items.values()}

    def holding(self, part: Part) -> Item | None:
        """An item keeps the first name that it had, so the name counts only without a hash."""
        named = self.named(part.sha256)
        if named and named.content_hash is None:
            return named
        return self._by_content.get(content_hash(part.text))

    def named(self, sha256: str) -> Item | None:
        return self._by_name.get(item_name(sha256))
