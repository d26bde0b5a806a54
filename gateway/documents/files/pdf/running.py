"""Finds running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from math import inf
from typing import NamedTuple

from gateway.documents.files.pdf.lines import ROW_GAP, Grid, Line, Row

_NUMBER = r"(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_PAGE = r"(?:page|pg\.?|p\.|seite|página|pagina|side|sida|strona|стр\.?|страница|第)"
_PAGE_NUMBER = re.compile(
    rf"\W*(?:{_PAGE} ?)?{_NUMBER}(?: ?(?:/|of|von|de|sur|di|van|из) ?\d+)?(?: ?页)?\W*", re.I
)
_NAMES_THE_PAGE = re.compile(rf"(?:^|[-–—|·•,] ){_PAGE} ?\d+\b|\b{_PAGE} \d+(?: of \d+)?$", re.I)
_LEADER = re.compile(r"(?:[.·] ?){6} *(?:\d{1,3}|[ivx]+)\Z")
_DEEPEST = 4  # rows, from the edge
# As shares of the page's height: where they may stand, and where little else does.
_BAND, MARGIN = 0.2, 0.085
_APART = 1.9  # ems between baselines, which is more than the lines of a paragraph have
_NEAR = 3  # points
_PAGES_COMPARED = 4  # before and after
_LONGEST_LABEL = 10
_SIDES = (True, False)  # whether it is the top


class _Candidate(NamedTuple):
    page: int
    row: Row
    is_top: bool
    depth: float  # from its edge, in points
    share: float  # the same, of the page's height
    is_apart: bool  # a gap parts it, or a row just inside it, from the body
    is_by_gap: bool  # that gap is next to this very row
    heads_columns: bool
    is_by_number: bool  # the page's number is just outside it

    @property
    def place(self) -> tuple[bool, int, float]:
        return self.is_top, round(self.depth), self.size

    @property
    def text(self) -> str:
        return " ".join(item.text for item in self.row)

    @property
    def size(self) -> float:
        return max(item.size for item in self.row)


def without_running(pages: Sequence[tuple[list[Row], float]], body_size: float) -> list[list[Row]]:
    """Takes each page's rows, with its height."""
    edges = [
        list(_candidates(number, rows, height, is_top))
        for number, (rows, height) in enumerate(pages)
        for is_top in _SIDES
    ]
    candidates = [one for edge in edges for one in edge]
    alike = defaultdict(list)
    for one in candidates:
        alike[_pattern(one)].append(one)
    sure = [
        one
        for one in candidates
        if _declares_itself(one) or _recurs(one, alike[_pattern(one)], len(pages), body_size)
    ]
    running = {(one.is_top, id(one.row)) for one in sure}
    body = [
        one
        for one in candidates
        if (one.is_top, id(one.row)) not in running and _is_of_the_body(one, body_size)
    ]
    # A browser prints with margins so narrow that the text stands where a header usually does.
    reach = {side: min((b.depth for b in body if b.is_top == side), default=inf) for side in _SIDES}
    for edge in edges:
        beside = [one.size for one in edge if (one.is_top, id(one.row)) in running]
        sure += [
            one
            for one in edge
            if _is_label(one, body_size, len(pages), bool(beside))
            and (
                one.size < 0.95 * body_size
                or (one.depth < reach[one.is_top] - one.size and one.size <= max(beside or [inf]))
            )
        ]
    running = {(one.is_top, id(one.row)) for one in sure}
    places = {one.place for one in sure if one.is_apart and one.share < _BAND}

    def is_running(one: _Candidate) -> bool:
        # A header that names each chapter recurs only in its place.
        is_in_place = one.is_apart and one.place in places and _is_short(one)
        return is_in_place or (one.is_top, id(one.row)) in running

    dropped = {id(one.row) for edge in edges for one in takewhile(is_running, edge)}
    kept = [
        [row for row in rows if id(row) not in dropped and not _is_in_contents(row)]
        for rows, _ in pages
    ]
    return kept if any(kept) else [rows for rows, _ in pages]


def _is_in_contents(row: Row) -> bool:
    """An entry of a table of contents only repeats a heading, with its page number."""
    text = " ".join(item.text[-200:] for item in row if isinstance(item, Line))
    return _LEADER.search(text) is not None or text.lower() == "table of contents"


def _candidates(page: int, rows: list[Row], height: float, is_top: bool) -> Iterator[_Candidate]:
    rows = (rows if is_top else rows[::-1])[: _DEEPEST + 1]
    depths = [row[0].y if is_top else height - row[0].y for row in rows]
    gaps = [
        inner - depth > _APART * max(item.size for item in row)
        for row, (depth, inner) in zip(rows, pairwise(depths), strict=False)
    ]
    for at, row in enumerate(rows[:_DEEPEST]):
        share = depths[at] / height
        # A short page may have its footer just below its text.
        if share < _BAND or (not is_top and at < 2):
            ahead = range(at, len(gaps))[:3]
            is_apart = any(gaps[to] and (to == at or depths[to] < _BAND * height) for to in ahead)
            yield _Candidate(
                page,
                row,
                is_top,
                depths[at],
                share,
                is_apart or len(rows) == 1,
                all(gaps[at : at + 1]),
                _are_of_one_table(row, rows[at + 1] if at + 1 < len(rows) else []),
                at > 0 and _PAGE_NUMBER.fullmatch(rows[at - 1][-1].text) is not None,
            )


def _are_of_one_table(row: Row, other: Row) -> bool:
    over = sum(any(a.left < b.right and b.left < a.right for b in other) for a in row)
    is_near = bool(other) and abs(row[0].y - other[0].y) < ROW_GAP * row[0].size
    return is_near and min(over, len(other)) > 1 and not _PAGE_NUMBER.fullmatch(row[-1].text)


def _pattern(one: _Candidate) -> tuple[bool, frozenset[str]]:
    """Facing pages may have the same words in the opposite order."""
    return one.is_top, frozenset(re.sub(r"\d+", "0", one.text).split())


def _declares_itself(one: _Candidate) -> bool:
    lines = [item for item in one.row if isinstance(item, Line) and not item.is_field]
    if len(lines) < len(one.row):
        return False
    if _NAMES_THE_PAGE.search(one.text) and _is_short(one):
        return True
    is_number = one.is_apart and _PAGE_NUMBER.fullmatch(one.text) is not None
    is_marked = all(line.is_artifact for line in lines)
    return one.share < _BAND and (is_marked or (is_number and not re.match(r"\d{4}", one.text)))


def _recurs(one: _Candidate, alike: list[_Candidate], pages: int, body_size: float) -> bool:
    near = [other for other in alike if 0 < abs(other.page - one.page) <= _PAGES_COMPARED]
    twins = [other for other in near if abs(other.depth - one.depth) <= _NEAR]
    if _PAGE_NUMBER.fullmatch(one.text):
        return any(_counts_pages(one, other) for other in near)
    is_large = one.size > 1.15 * body_size
    is_everywhere = len(alike) >= max(pages - 1, 2) and _is_short(one) and ": " not in one.text
    if one.heads_columns or one.share >= _BAND:
        is_footer = one.is_by_number and any(other.text == one.text for other in near)
        return is_footer and is_everywhere and not is_large
    same = [other for other in twins if other.text == one.text]
    if same and is_large:  # the first is a title
        return any(other.page < one.page for other in same)
    if same:
        # A paragraph at the page's edge may happen to share a line with another.
        is_body = one.size > 0.95 * body_size and not one.is_by_gap and 3 * len(alike) < pages
        return (one.is_apart and not is_body) or is_everywhere
    is_table = isinstance(one.row[0], Grid) and len(one.row[0].rows) > 3
    may_count = one.is_apart and not (is_large or is_table or one.text.endswith("."))
    return may_count and any(_counts_pages(one, other) for other in twins)


def _counts_pages(one: _Candidate, other: _Candidate) -> bool:
    ours, theirs = ({int(n) for n in re.findall(r"\d{1,9}", c.text)} for c in (one, other))
    return len(ours - theirs) <= 1 and any(n + other.page - one.page in theirs for n in ours)


def _is_of_the_body(one: _Candidate, body_size: float) -> bool:
    is_plain = not (one.is_apart and _is_short(one)) or one.size > 1.15 * body_size
    return is_plain and one.size > 0.95 * body_size


def _is_label(one: _Candidate, body_size: float, pages: int, beside_one: bool) -> bool:
    """A few words out in the margin. A short document has nothing to compare them with."""
    lines = [item for item in one.row if isinstance(item, Line) and not item.is_field]
    if len(lines) < len(one.row) or not one.is_apart or one.heads_columns:
        return False
    if not _is_short(one):  # small print, unless it is a note
        is_tiny = one.size < 0.85 * body_size and one.share < 0.8 * MARGIN
        return is_tiny and not re.match(r"[\d*†]", one.text)
    is_small = one.size < 0.95 * body_size
    ends = (lines[0].text, lines[-1].text)
    has_number = len(lines) > 1 and any(_PAGE_NUMBER.fullmatch(end) for end in ends)
    if has_number and one.size <= body_size * 1.05 and one.share < _BAND * 0.7:
        return any(str(one.page + 1) in end for end in ends) or one.share < MARGIN
    if one.size > body_size or lines[0].runs[0].script or ": " in one.text:
        return beside_one and is_small and one.share < MARGIN and not lines[0].runs[0].script
    if one.is_top and not is_small and (one.page == 0 or lines[0].bold):
        return False  # a title, or a heading
    return one.share < MARGIN and (pages > 1 or is_small or beside_one)


def _is_short(one: _Candidate) -> bool:
    """And not the end of a sentence."""
    words = one.text.split()
    is_sentence = one.text.endswith((".", "!", "?")) and words[-1] not in ("Inc.", "Ltd.")
    return len(words) <= _LONGEST_LABEL * len(one.row) and not is_sentence
