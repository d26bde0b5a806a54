"""The blocks that every reader gives, and their Markdown. A block's text is inline Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from gateway.documents.files.runs import runs_on

_BLOCK_MARK = re.compile(
    r"^(?=#{1,6}(?: |$)|>|[-+*](?: |$)|[-=_*|: ]{2,}$|=$|!!!|:::|\+\+\+)"
    r"|(?:(?<=^\d)|(?<=^\d\d)|(?<=^\d{3})|(?<=^\d{4}))(?=[.)](?: |$))",
    re.MULTILINE,
)
_TYPED_BULLET = re.compile(r"[•◦▪‣●○■·\uf0a7\uf0b7] ?(?=\S)")


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    depth: int = 0  # how many lists it is in
    marker: str = ""  # "-" or "3.", if it opens a list item


@dataclass(frozen=True)
class Code:
    text: str  # verbatim


@dataclass(frozen=True)
class Table:
    rows: Sequence[Sequence[str]]  # the header first, and all of one length


@dataclass(frozen=True)
class Quote:
    blocks: Sequence["Block"]


Block = Heading | Paragraph | Code | Table | Quote


def paragraph(text: str) -> Paragraph:
    """A list item, if its writer typed the bullet."""
    bullet = _TYPED_BULLET.match(text)
    return Paragraph(text[bullet.end() :], 1, "-") if bullet else Paragraph(text)


def footnote(label: str, blocks: Iterable[Block]) -> Paragraph:
    return Paragraph(f"[^{label}]: {one_line(blocks)}")


def markdown(blocks: Iterable[Block]) -> str:
    parts: list[str] = []
    indents: dict[int, int] = {}  # where the text of each open list item starts, by its depth
    for block in _rejoined(blocks):
        if not isinstance(block, Paragraph):
            if text := _rendered(block):
                parts += "\n\n", text
                indents = {}
        elif block.text:
            is_tight = bool(indents and block.marker)
            indents = {d: at for d, at in indents.items() if d <= block.depth - bool(block.marker)}
            opening = " " * max(indents.values(), default=0)
            if block.marker:
                opening += f"{block.marker} "
                indents[block.depth] = len(opening)
            text = _BLOCK_MARK.sub(r"\\", block.text)
            text = re.sub(r"\n(?=.)", "\n" + " " * len(opening), text)
            parts += "\n" if is_tight else "\n\n", opening + text
    return "".join(parts[1:])


def _rejoined(blocks: Iterable[Block]) -> list[Block]:
    """A page break, or a text that was pasted in, may leave one sentence in two paragraphs."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if isinstance(last, Paragraph) and isinstance(block, Paragraph) and not block.marker:
            is_rest = block.text[:1].islower() and block.text.endswith(".")
            if is_rest and last.depth == block.depth and runs_on(last.text, block.text):
                joined[-1] = replace(last, text=f"{last.text} {block.text}")
                continue
        joined.append(block)
    return joined


def one_line(blocks: Iterable[Block]) -> str:
    """For a table's cell or a note, which can hold no blocks."""
    lines = [line for block in blocks for line in _lines(block) if line]
    ends = (" " if line.rstrip("~")[-1:] in ".,;:!?" else "; " for line in lines[:-1])
    return "".join(map(str.__add__, lines, ends)) + "".join(lines[-1:])


def _lines(block: Block) -> list[str]:
    if isinstance(block, Quote):
        return [one_line(block.blocks)]
    if isinstance(block, Code):
        return [f"`{' '.join(block.text.replace('`', ' ').split())}`"] if block.text.strip() else []
    if isinstance(block, Table):
        header, *rows = block.rows
        if not any(header):
            return [": ".join(filter(None, row)) for row in rows]
        labelled = (zip(header, row, strict=True) for row in rows)
        lines = [", ".join(f"{a}: {b}" if a else b for a, b in row if b) for row in labelled]
        return lines or list(header)
    return block.text.split("\n")


def _rendered(block: Heading | Code | Table | Quote) -> str:
    if isinstance(block, Heading):
        text = re.sub(r" (?=#+\Z)", r" \\", " ".join(block.text.split()))
        return text and f"{'#' * min(block.level, 6)} {text}"
    if isinstance(block, Code):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        code = block.text.strip("\n").rstrip()
        return code and f"{fence}\n{code}\n{fence}"
    if isinstance(block, Quote):
        return "\n".join(f"> {line}".rstrip() for line in markdown(block.blocks).splitlines())
    header, *rows = ([cell.replace("|", "\\|") for cell in row] for row in block.rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
