"""Reads a text whole, in the format that its source's name or else its content shows."""

import logging
import re

from gateway.documents import records
from gateway.documents.builder import LINE, Builder, Scope
from gateway.documents.codeowners import read_codeowners
from gateway.documents.inline import Inline
from gateway.documents.markdown import read_markdown
from gateway.documents.mermaid import read_mermaid
from gateway.documents.prose import Prose
from gateway.documents.reading import Reading
from gateway.documents.sources import Location
from gateway.documents.speaker import Speaker
from gateway.documents.tables import csv_rows, read_table
from gateway.text.extractors import extractor_for
from gateway.text.lexicon import CODE_EXTENSIONS

_RECORDS, _TABLES, _DIAGRAMS = (".yaml", ".yml", ".json"), (".csv", ".tsv"), (".mmd", ".mermaid")
_JSON_LINES = (".jsonl", ".ndjson")
# JSON, or a key with nothing after it and an indented key beneath.
_LOOKS_LIKE_RECORDS = re.compile(
    r"""\A[\s\ufeff]*(?:\{\s*"|\[\s*\{)|^[a-z][\w-]*:[ \t\r]*\n +(?:- )?[\w-]+:""", re.MULTILINE
)
_LOOKS_LIKE_A_TABLE = re.compile(r"\A\ufeff?[\w \"-]{1,40}(?:[,\t](?! )[\w \"-]{1,40})+[\r\n]")
_SIGNS_OF_CODE = re.compile(r"[={}]|\w\(|;\s*$|^\s*(?:#|//|--|import |from )", re.MULTILINE)

log = logging.getLogger(__name__)


def read_text(text: str, source: str | None = None, speaker: str | None = None) -> Reading:
    """`speaker` is who "I" is, outside quotations."""
    builder, location = Builder(text, extractor_for(text)), Location(source)
    if speaker:
        builder.speaker = Speaker(speaker, text).of
    try:
        _read(builder, location)
    except Exception as error:
        # One odd text must not close its whole dataset. The error's message may hold its words.
        log.warning("A text gives no links, since reading it raised %s.", type(error).__name__)
        builder = Builder(text, extractor_for(text))
        _read_code(builder, location)
    return builder.finish()


def _read(builder: Builder, location: Location) -> None:
    text = builder.text
    if location.file_name == "CODEOWNERS":
        read_codeowners(builder, location)
    elif location.suffix in _DIAGRAMS:
        read_mermaid(builder, 0, len(text), Scope())
    elif location.suffix[1:] in CODE_EXTENSIONS and not _is_prose(text):
        _read_code(builder, location)
    elif not _read_data(builder, location):
        read_markdown(builder, location)


def _is_prose(text: str) -> bool:
    """A source is any label, and "Node.js" is not a file's name."""
    return text.rstrip().endswith((".", "!", "?")) and not _SIGNS_OF_CODE.search(text)


def _read_data(builder: Builder, location: Location) -> bool:
    """False, with nothing read, if the text is not data."""
    text, suffix = builder.text.replace("\ufeff", " "), location.suffix
    prose = Prose(builder, Inline(location), text)
    unnamed = suffix in ("", ".txt")
    try:
        if suffix in _JSON_LINES:
            parsed = [one for m in LINE.finditer(text) for one in records.parse(text, *m.span())]
        elif suffix in _RECORDS or (unnamed and _is_records(text)):
            parsed = records.parse(text, builder.text.startswith("\ufeff"), len(text))
        elif suffix in _TABLES or (unnamed and _LOOKS_LIKE_A_TABLE.match(builder.text)):
            if _is_prose(text) and not re.match(r".*?(?:[,;|]\S|\t)", text.lstrip()):
                return False
            read_table(prose, csv_rows(text, suffix), Scope())
            return True
        else:
            return False
    except ValueError:
        if unnamed or _is_prose(text) or text.lstrip().startswith("```"):
            return False
        builder.is_unparsed = True
        _read_code(builder, location)  # it can still be quoted
        return True
    is_scalar = any(isinstance(document, records.Scalar) for document in parsed)
    if is_scalar and (unnamed or _is_prose(text)):
        return False
    records.read_records(prose, parsed, Scope())
    if builder.subject:
        for key in location.keys:
            builder.add_alias(key, builder.subject)
    return True


def _is_records(text: str) -> bool:
    """Front matter is records too, but a text comes after it."""
    return bool(_LOOKS_LIKE_RECORDS.search(text, 0, 2000)) and not text.lstrip().startswith("---")


def _read_code(builder: Builder, location: Location) -> None:
    builder.add_code(Scope(section=(location.file_name,)), 0, len(builder.text))
