"""What the dataset holds already, so that only what is new is sent."""

from collections.abc import Iterable

from gateway.cli.adding.entry import EMPTY, Entry
from gateway.cli.remote import Json


class Holdings:
    def __init__(self, items: Iterable[Json]) -> None:
        self._by_source: dict[str | None, dict[str, str | None]] = {}
        for item in items:
            # A text with no source is there if any source holds it.
            for source in (None, *item["sources"]):
                self._by_source.setdefault(source, {})[item["id"]] = item["sha256"]

    def compare(self, entry: Entry, *, replace: bool) -> None:
        if entry.state != "pending":
            return
        held = self._by_source.get(entry.source, {})
        entry.item_id = next((i for i, sha256 in held.items() if sha256 == entry.sha256), None)
        if entry.source:
            entry.older_items = [item_id for item_id in held if item_id != entry.item_id]
        # Older items go only behind a verified add, so replacing them sends the text again.
        if entry.item_id and not (replace and entry.older_items):
            entry.end("unchanged")

    def gone(self, folders: Iterable[str], entries: Iterable[Entry]) -> dict[str, list[str]]:
        """The items of each source under these folders whose file is deleted or now empty."""
        prefixes = tuple(f"{folder}/" for folder in folders)
        there = {entry.source for entry in entries if entry.reason != EMPTY}
        return {
            source: list(items)
            for source, items in self._by_source.items()
            if source and source.startswith(prefixes) and there.isdisjoint(_lineage(source))
        }


def _lineage(source: str) -> list[str]:
    """The source and its folders: a folder that was skipped stands for all that it holds."""
    parts = source.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
