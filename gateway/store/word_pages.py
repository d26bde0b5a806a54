"""The terms of a long text that the word index has no room for.

A million characters can give two million terms, and a row for each would take half a minute to
write. So they are packed into at most 256 pages of the text's own, by their first characters.
"""

import struct
import zlib
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

# UTF-8 has neither byte, and no count is that high. Each term lies between the two, and its four
# counts follow.
_OPEN, _CLOSE = b"\xff", b"\xfe"
MOST_COUNTED = 0xFD
_PAGES, _DECIDING_CHARACTERS = 256, 4
_COUNTS = 4

Owner = tuple[int, int]  # a user, and a kind of text


def page_of(term: str) -> int:
    return zlib.crc32(term[:_DECIDING_CHARACTERS].encode()) % _PAGES


def packed(term: str, counts: Sequence[int]) -> bytes:
    """A page is a run of these. A term may come more than once."""
    return _OPEN + term.encode() + _CLOSE + bytes(counts)


def put(db: Connection, owner: Owner, position: int, page: int, terms: bytes) -> None:
    """With no terms, the page is deleted."""
    place = (*owner, position, page)
    if terms:
        db.execute("INSERT OR REPLACE INTO word_pages VALUES (?, ?, ?, ?, ?)", (*place, terms))
    else:
        db.execute(
            "DELETE FROM word_pages WHERE user_seq = ? AND kind = ? AND position = ? AND page = ?",
            place,
        )


def numbers(db: Connection, owner: Owner, position: int) -> list[int]:
    rows = db.execute(
        "SELECT page FROM word_pages WHERE user_seq = ? AND kind = ? AND position = ?",
        (*owner, position),
    )
    return [page for (page,) in rows]


def remove(db: Connection, owner: Owner, position: int) -> None:
    db.execute(
        "DELETE FROM word_pages WHERE user_seq = ? AND kind = ? AND position = ?",
        (*owner, position),
    )


def clear(db: Connection, owner: Owner) -> None:
    db.execute("DELETE FROM word_pages WHERE user_seq = ? AND kind = ?", owner)


def exist(db: Connection, owner: Owner) -> bool:
    row = db.execute("SELECT 1 FROM word_pages WHERE user_seq = ? AND kind = ?", owner).fetchone()
    return row is not None


def entries(db: Connection, owner: Owner, term: str, *, longer: bool = False) -> Iterable[bytes]:
    """As the word index has them. With `longer`, those of the terms that go on with a letter,
    which needs a term of at least four characters."""
    start = _OPEN + term.encode()
    wanted = start if longer else start + _CLOSE
    rows = db.execute(
        "SELECT position, terms FROM word_pages"
        " WHERE user_seq = ? AND kind = ? AND page = ? AND instr(terms, ?)",
        (*owner, page_of(term), wanted),
    )
    for position, terms in rows.fetchall():
        at = 0
        while (at := terms.find(wanted, at)) >= 0:
            following, at = terms[at + len(start)], terms.index(_CLOSE, at) + 1
            if not longer or ord("a") <= following < _CLOSE[0]:
                yield struct.pack("<I", position) + terms[at : at + _COUNTS]
