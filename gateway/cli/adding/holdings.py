"""What the dataset holds already, so that only what is new is sent."""

from collections.abc import Iterable

from gateway.cli.adding.discovery import Stamp
from gateway.cli.adding.entry import EMPTY, Entry, Gone
from gateway.cli.adding.origins import Origin
from gateway.cli.remote import Json

SAME_FILE = "the file is the same, but a newer reader gives other text"
OLDER_READER = "an older reader added it, so its text differs even if the file is the same"


class Holdings:
    def __init__(self, items: Iterable[Json]) -> None:
        self._by_source: dict[str | None, dict[str, str | None]] = {}
        self._added_at: dict[str | None, int] = {}
        for item in items:
            self._added_at[item["sha256"]] = item["created_at"] or 0
            # A text with no source is there if any source holds it.
            for source in (None, *item["sources"]):
                self._by_source.setdefault(source, {})[item["id"]] = item["sha256"]

    def of(self, source: str | None) -> dict[str, str | None]:
        """The source's items, each with the hash of its text."""
        return self._by_source.get(source, {})

    def has_text(self, sha256: str) -> bool:
        return sha256 in self._added_at

    def compare(self, entry: Entry, *, replace: bool) -> None:
        if entry.state != "pending":
            return
        held = self.of(entry.source)
        entry.item_id = next((i for i, sha256 in held.items() if sha256 == entry.sha256), None)
        if entry.source:
            entry.older_items = [item_id for item_id in held if item_id != entry.item_id]
        # Older items go only behind a verified add, so replacing them sends the text again.
        if entry.item_id and not (replace and entry.older_items):
            entry.end("unchanged")

    def why_reread(self, entry: Entry, origin: Origin | None, stamp: Stamp | None) -> str | None:
        """Why the source has an older text, if the cause may be the reader and not the file."""
        if not (origin and stamp and entry.converted):
            return None
        held = (self.of(entry.source)[item_id] for item_id in entry.older_items)
        older = {sha256: origin.texts[sha256] for sha256 in held if sha256 in origin.texts}
        if entry.file_sha256 in older.values():
            return SAME_FILE
        if not older or any(older.values()):
            return None
        # Their bytes were not recorded, which shows that the first readers made them.
        touched_at = max(stamp.modified_ns, stamp.changed_ns) // 1_000_000
        return (
            SAME_FILE if touched_at < max(map(self._added_at.__getitem__, older)) else OLDER_READER
        )

    def gone(self, folders: Iterable[str], entries: Iterable[Entry]) -> list[Gone]:
        """Each source under these folders whose file is deleted or now empty."""
        prefixes = tuple(f"{folder}/" for folder in folders)
        there = {entry.source for entry in entries if entry.reason != EMPTY}
        return [
            Gone(source, list(items))
            for source, items in self._by_source.items()
            if source and source.startswith(prefixes) and there.isdisjoint(_lineage(source))
        ]


def _lineage(source: str) -> list[str]:
    """The source and its folders: a folder that was skipped stands for all that it holds."""
    parts = source.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
