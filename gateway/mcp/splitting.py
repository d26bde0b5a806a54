"""Splits JSON into parts of a bounded size, each with the shape of the whole.

A list is split between entries, and a text between characters. Only an entry that no part could
hold is split inside. The numbers and labels beside what was split are repeated in every part.
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import to_json

Json = dict[str, Any]
Path = tuple[str, ...]

# A text this short is an id or a label, which each part needs.
_LONGEST_LABEL = 100
# An object with more fields, or more to repeat, is no record but a table: it is split between keys.
_MOST_FIELDS = 20
_MOST_REPEATED = 2000


class Part(NamedTuple):
    value: Json
    # What the next part goes on with. A path that passes through a list means its last entry.
    unfinished: list[Path]


class _Cut(NamedTuple):
    head: Any
    rest: Any
    unfinished: list[Path]  # empty if `head` is all of it
    took_any: bool = True


def written(value: object) -> str:
    return to_json(value).decode()


def split(value: Json, room: int) -> Iterator[Part]:
    while True:
        cut = _cut_record(value, room, must_take=True)
        yield Part(cut.head, cut.unfinished)
        if not cut.unfinished:
            return
        value = cut.rest


def _size(value: object, most: int) -> int:
    """Its length as JSON. Past `most` it stops counting, so that no part reads all the rest."""
    if isinstance(value, str):
        return len(written(value[: max(most, 0)]))
    if not (isinstance(value, list | dict) and value):
        return len(written(value))
    size = 1
    for entry in value:
        size += _size(entry, most - size) + 1
        if isinstance(value, dict):
            size += _size(value[entry], most - size) + 1
        if size > most:
            break
    return size


def _repeated(value: Any) -> Any:
    """What every part has of a value. Of a table, that is nothing."""
    if isinstance(value, dict) and len(value) <= _MOST_FIELDS:
        record = {name: _repeated(field) for name, field in value.items()}
        return record if len(written(record)) <= _MOST_REPEATED else {}
    if isinstance(value, list | dict) or (isinstance(value, str) and len(value) > _LONGEST_LABEL):
        return type(value)()
    return value


def _cut(value: Any, room: int, *, must_take: bool) -> _Cut:
    """As much as fits. With `must_take` that is never nothing, so the parts come to an end."""
    repeated = _repeated(value)
    if repeated == value or _size(value, room) <= room:
        return _Cut(value, repeated, [])
    if isinstance(value, str):
        lengths = range(1, min(room, len(value)))
        end = max(bisect_right(lengths, room, key=lambda n: len(written(value[:n]))), must_take)
        return _Cut(value[:end], value[end:], [()], end > 0)
    if isinstance(value, list):
        return _cut_list(value, room, must_take=must_take)
    return (_cut_record if repeated else _cut_table)(value, room, must_take=must_take)


def _cut_list(entries: list[Any], room: int, *, must_take: bool) -> _Cut:
    count, left = 0, room - 1
    while count < len(entries) and (left := left - _size(entries[count], left) - 1) >= 0:
        count += 1
    if count or not must_take:
        return _Cut(entries[:count], entries[count:], [()], count > 0)
    first = _cut(entries[0], room - len("[]"), must_take=True)
    rest = [first.rest, *entries[1:]] if first.unfinished else entries[1:]
    # "" stands for the entry itself, where that is a text or a list.
    inside = [path or ("",) for path in first.unfinished]
    return _Cut([first.head], rest, [(), *inside] if rest else [])


def _cut_table(table: Json, room: int, *, must_take: bool) -> _Cut:
    pairs = [[key, value] for key, value in table.items()]
    whole = _cut_list(pairs, room, must_take=False)
    if whole.took_any or not must_take:
        return whole._replace(head=dict(whole.head), rest=dict(whole.rest))
    (key, value), *others = pairs
    first = _cut(value, room - len(written({key: 0})), must_take=True)
    rest = ({key: first.rest} if first.unfinished else {}) | dict(others)
    inside = [(key, *path) for path in first.unfinished]
    return _Cut({key: first.head}, rest, [(), *inside] if rest else [])


def _cut_record(record: Json, room: int, *, must_take: bool) -> _Cut:
    """The fields share the room equally, and what a small one leaves goes to the larger."""
    repeated = {name: _repeated(field) for name, field in record.items()}
    least = {name: len(written(field)) for name, field in repeated.items()}
    wanted = {name: _size(field, room) - least[name] for name, field in record.items()}
    at_first = spare = room - len(written(repeated))
    cuts: dict[str, _Cut] = {}
    for name in sorted(record, key=wanted.__getitem__):
        share = spare // (len(record) - len(cuts))
        if wanted[name] <= spare // 2:
            share = spare
        cuts[name] = _cut(record[name], least[name] + share, must_take=False)
        spare -= len(written(cuts[name].head)) - least[name]
    stuck = [name for name, cut in cuts.items() if cut.unfinished]
    # A part that has only the short fields would be nearly empty.
    took_any = not stuck or spare < at_first // 2 or any(cuts[name].took_any for name in stuck)
    if must_take and not took_any:
        first = stuck[0]
        available = len(written(cuts[first].head)) + spare
        cuts[first], took_any = _cut(record[first], available, must_take=True), True
    return _Cut(
        {name: cuts[name].head for name in record},
        {name: cuts[name].rest for name in record},
        [(name, *path) for name in record for path in cuts[name].unfinished],
        took_any,
    )
