"""Makes a moved, copied or restored home work where it is now.

Cognee records where each text and each dataset's vectors are, as absolute paths. Started on a
copy, it would read and write the original's.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from gateway.errors import SetupError
from gateway.local.files import Layout
from gateway.local.model_choice import ModelChoice
from gateway.local.private_file import write_private
from gateway.sqlite_files import open_untouched
from gateway.storage_faults import DAMAGED, fault_of

# The settings that put a store outside the home, unless they have one of these values.
_STORES = {
    "DB_PROVIDER": ("sqlite",),
    "VECTOR_DB_PROVIDER": ("lancedb",),
    "GRAPH_DATABASE_PROVIDER": ("ladybug", "kuzu"),
    **dict.fromkeys(("DATA_ROOT_DIRECTORY", "SYSTEM_ROOT_DIRECTORY", "DB_PATH", "DB_NAME"), ()),
    **dict.fromkeys(("VECTOR_DB_URL", "GRAPH_DATABASE_URL", "GRAPH_FILE_PATH"), ()),
}


class CannotUseHome(SetupError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause, self.remedy = cause, remedy


@dataclass(frozen=True)
class _Column:
    table: str
    name: str
    inside: str  # the folder of Cognee's that its paths lead into
    is_uri: bool

    def prefix(self, root: Path) -> str:
        folder = root / self.inside
        return f"{folder.as_uri() if self.is_uri else folder}/"

    def roots(self, db: sqlite3.Connection, here: Path) -> set[Path]:
        path = re.compile(f"{'file://' * self.is_uri}(/.*)/{self.inside}/", re.DOTALL)
        values = db.execute(f"SELECT {self.name} FROM {self.table}")
        found = {match[1] for (value,) in values if (match := path.match(value or ""))}
        roots = {Path(unquote(root) if self.is_uri else root) for root in found}
        # The folder may be a link to another disk, and Cognee records where a link leads.
        target = (here / self.inside).resolve()
        return {here if root / self.inside == target else root for root in roots}

    def move(self, db: sqlite3.Connection, old: Path, new: Path) -> None:
        db.execute(
            f"UPDATE {self.table} SET {self.name} = :new || substr({self.name}, length(:old) + 1)"
            f" WHERE substr({self.name}, 1, length(:old)) = :old",
            {"old": self.prefix(old), "new": self.prefix(new)},
        )


_TEXTS = _Column("data", "raw_data_location", "data", is_uri=True)
_VECTORS = _Column("dataset_database", "vector_database_url", "system/databases", is_uri=False)
# This one may also name a file of the person's, so it is no sign of where the home was.
_UPLOADS = _Column("data", "original_data_location", "data", is_uri=True)


@dataclass(frozen=True)
class Move:
    former: list[Path]  # where `cognee/` was; more than one place if it was used in each
    was_used_here: bool  # by a release that went on using the vectors at the former place

    @property
    def places(self) -> str:
        return " and ".join(map(str, self.former))


def find_move(layout: Layout, choice: ModelChoice) -> Move | None:
    """None if the home is where it was. It changes nothing, and raises if it cannot be mended."""
    here, outside = layout.cognee.resolve(), _stores_outside(choice)
    recorded = _recorded_roots(layout)
    # Stores that cognee.env places are where it says, whatever their paths look like.
    former = {root for root in recorded if not outside or root.name == layout.cognee.name}
    if "DATA_ROOT_DIRECTORY" in outside:
        former.discard(Path(choice.settings["DATA_ROOT_DIRECTORY"]).resolve().parent)
    if last_home := _last_home(layout):
        _refuse_shared_folders(layout, last_home)
        if outside:
            former.add(last_home.cognee)
    if not (former := former - {here}):
        return None
    move = Move(sorted(former), was_used_here=here in recorded)
    if outside:
        raise CannotUseHome(
            f"{here} was moved or copied from {move.places}, and {outside[0]} keeps one of its "
            "stores elsewhere, which a copy would share with the original.",
            "Put the home back there, or start a new G6_HOME on stores of its own and add the "
            "texts again.",
        )
    if layout.cognee_db.stat().st_nlink > 1:
        raise CannotUseHome(
            f"{here} was copied from {move.places} with hard links, so a write to one would change "
            "both.",
            "Copy it again without links, as `cp -R` does.",
        )
    return move


def relocate(layout: Layout, choice: ModelChoice) -> Move | None:
    """Points Cognee's records at this home, all or none. Cognee must not be running on it."""
    here = layout.cognee.resolve()
    if move := find_move(layout, choice):
        with _explained(layout), closing(sqlite3.connect(layout.cognee_db)) as db, db:
            for old in move.former:
                for column in (_TEXTS, _UPLOADS, _VECTORS):
                    column.move(db, old, here)
    write_private(layout.location, bytes(layout.home.resolve()))
    return move


def _last_home(layout: Layout) -> Layout | None:
    """The home that Cognee's folder last ran in, if it was another."""
    if not layout.location.exists():
        return None
    home = Path(layout.location.read_text(errors="surrogateescape"))
    return None if home.resolve() == layout.home.resolve() else Layout(home)


def _refuse_shared_folders(layout: Layout, other: Layout) -> None:
    for inside in ("", _TEXTS.inside, _VECTORS.inside):
        ours = layout.cognee / inside
        if (other.cognee / inside).resolve() == ours.resolve():
            raise CannotUseHome(
                f"{layout.home} shares {ours.resolve()} with {other.home} through a link, so a "
                "write to one would change both.",
                "Copy the home again with `cp -RL`, which follows links, or remove one of the two.",
            )


def _stores_outside(choice: ModelChoice) -> list[str]:
    return [
        name
        for name, value in choice.settings.items()
        if name in _STORES and value.lower() not in _STORES[name]
    ]


def _recorded_roots(layout: Layout) -> set[Path]:
    if not layout.cognee_db.exists():
        return set()
    with _explained(layout), closing(open_untouched(layout.cognee_db)) as db:
        # A first start that was cut short may have made only some.
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}
        columns = [column for column in (_TEXTS, _VECTORS) if column.table in tables]
        return {root for column in columns for root in column.roots(db, layout.cognee.resolve())}


@contextmanager
def _explained(layout: Layout) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        fault = fault_of(error)
        remedy = "Restore G6_HOME from a backup." if fault is DAMAGED else fault.remedy
        raise CannotUseHome(f"{layout.cognee_db} {fault.cause} ({error}).", remedy) from error
