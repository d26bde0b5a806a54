"""Finds an item in a dataset's listing: by its id, or by the text that it holds."""

import hashlib
from collections.abc import Iterable, Mapping

from gateway.cognee.replies import Item
from gateway.errors import NotFound
from gateway.text.names import nearest


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def item_name(sha256: str) -> str:
    return f"g6-{sha256[:16]}"


def content_hash(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()


def find_item(items: Mapping[str, Item], item_id: str) -> Item:
    if item := items.get(item_id) or items.get(item_id.lower()):
        return item
    named = [item.id for item in items.values() if item.name == item_id]
    raise NotFound(
        "The dataset lists no item of that id.", nearest=named or nearest(item_id, items)
    )


class Listing:
    """A dataset's items at one moment."""

    def __init__(self, items: Mapping[str, Item]) -> None:
        self.items = items
        self._by_content = {item.content_hash: item for item in items.values()}
        self._by_name = {item.name: item for item in items.values()}

    def holding(self, sha256: str, text: str) -> Item | None:
        """An item keeps the first name that it had, so the name counts only without a hash."""
        named = self.named(sha256)
        if named and named.content_hash is None:
            return named
        return self._by_content.get(content_hash(text))

    def named(self, sha256: str) -> Item | None:
        return self._by_name.get(item_name(sha256))

    def size_of(self, hashes: Iterable[str]) -> int:
        """In bytes, as far as Cognee says, of the items that the gateway made for these texts."""
        return sum(item.data_size or 0 for item in map(self.named, set(hashes)) if item)
