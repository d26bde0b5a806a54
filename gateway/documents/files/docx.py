"""A Word document's body and notes, as they read with every tracked change accepted."""

import io
from collections.abc import Iterator
from typing import Any

from docx import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml

_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted or moved-away text, a paragraph's tab stops, and the second copy of each text box.
_UNSEEN = {"del", "moveFrom", "pPr", "Fallback"}


def docx_text(data: bytes) -> str:
    try:
        document = Document(io.BytesIO(data))
        notes = [rel.target_part for rel in document.part.rels.values() if rel.reltype in _NOTES]
        roots = [document.element.body, *(parse_xml(part.blob) for part in notes)]
        blocks = [block.strip() for root in roots for block in _blocks(root)]
    except Exception:  # a damaged file can raise nearly anything
        raise ValueError("it is damaged, or not a Word document") from None
    return "\n\n".join(filter(None, blocks))


def _blocks(element: Any) -> Iterator[str]:
    """python-docx's own `paragraphs` leave out tables, insertions and content controls."""
    for child in element:
        name = _name(child)
        if name == "p":
            yield _inline(child)
        elif name == "tr":
            yield " | ".join(filter(None, (" ".join(_blocks(cell)).strip() for cell in child)))
        elif name not in _UNSEEN:
            yield from _blocks(child)


def _inline(element: Any) -> str:
    name = _name(element)
    if name == "t":
        return str(element.text or "")
    if name == "txbxContent":
        return "\n{}\n".format("\n".join(_blocks(element)))
    if name in _UNSEEN:
        return ""
    return _CHARACTERS.get(name) or "".join(map(_inline, element))


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
