"""Compares a folder's manifest with what the dataset holds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath

from gateway.store.syncs import Holding
from gateway.sync.manifest import Manifest
from gateway.sync.schemas import FileChange


def compare(
    manifest: Manifest,
    holdings: Iterable[Holding],
    listed: Collection[str],
    queued: Iterable[tuple[str, str]] = (),
) -> list[FileChange]:
    """`listed` are the items that Cognee has. `queued` are other jobs' sources and hashes."""
    held: dict[str, dict[str, str]] = defaultdict(dict)  # each source's items, with their hashes
    item_of: dict[str, str] = {}
    for holding in holdings:
        if holding.item_id in listed:
            held[holding.source][holding.item_id] = holding.sha256
            item_of[holding.sha256] = holding.item_id
    coming = defaultdict(set)
    for source, sha256 in queued:
        coming[source].add(sha256)

    changes = []
    for source, wanted in manifest.files.items():
        items = held.get(source, {})
        if wanted is None or (items and {*items.values(), *coming.get(source, ())} == {wanted}):
            continue
        changes.append(
            FileChange(
                source=source,
                change="changed" if items else "new",
                item_id=item_of.get(wanted),
                older_items=[item_id for item_id in items if items[item_id] != wanted],
            )
        )
    gone = {source: list(held[source]) for source in manifest.missing(held.keys() | coming.keys())}
    return _with_renames(changes, gone)


def _with_renames(changes: list[FileChange], gone: Mapping[str, list[str]]) -> list[FileChange]:
    """A new file that has the text of one that is gone was renamed."""
    left = dict(gone)
    had = defaultdict(list)
    for source, items in gone.items():
        for item_id in items:
            had[item_id].append(source)
    for change in changes:
        earlier = [source for source in had.get(change.item_id or "", ()) if source in left]
        if change.change == "new" and earlier:
            name = PurePosixPath(change.source).name
            old = next((s for s in earlier if s.endswith(f"/{name}")), earlier[0])
            change.change, change.renamed_from = "renamed", old
            change.older_items = [i for i in left.pop(old) if i != change.item_id]
    return changes + [FileChange(source=s, change="gone", older_items=left[s]) for s in left]
