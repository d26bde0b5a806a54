"""Builds small PDFs and Office files."""

import io
import zipfile

from gateway.documents.files.convert import convert
from gateway.documents.files.formats import format_of

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def read(data, suffix="", warnings=None):
    """In this process, which is quicker."""
    data = data.encode() if isinstance(data, str) else data
    return convert(data, format_of(data, suffix), [] if warnings is None else warnings)


def text(words, y, x=72, size=11, font="Regular", state=""):
    return f"q BT {state} /{font} {size} Tf {x} {y} Td ({words}) Tj ET Q\n"


def lines(*rows, y=700, x=72):
    return "".join(text(row, y - 14 * at, x) for at, row in enumerate(rows))


def pdf(*pages, annotations=(), catalog=""):
    """Letter pages with these contents. The annotations are objects 3 and on, on the first."""
    fonts = {"Regular": "Helvetica", "Bold": "Helvetica-Bold", "Fixed": "Courier"}
    named = "".join(f"/{n} <</Type/Font/Subtype/Type1/BaseFont/{f}>>" for n, f in fonts.items())
    first = 3 + len(annotations)
    kids = " ".join(f"{first + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R {catalog}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        *(f"<</Type/Annot {one}>>" for one in annotations),
    ]
    for at, content in enumerate(pages):
        notes = "" if at else " ".join(f"{number} 0 R" for number in range(3, first))
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{named}>>>>"
            f"/Annots[{notes}]/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, one in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{one}\nendobj\n"
    end = f"trailer<</Root 1 0 R/Size {len(objects) + 1}>>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + end).encode("latin-1")


def package(main, parts, relations):
    """`relations` gives each part's as (type, target), whose ids are r1, r2 and so on."""
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
        for name, related in {"": [("officeDocument", main)], **relations}.items():
            folder, slash, file = name.rpartition("/")
            listed = "".join(
                f'<Relationship Id="r{at}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
                for at, (kind, target) in enumerate(related, 1)
            )
            archive.writestr(
                f"{folder}{slash}_rels/{file}.rels", f"<Relationships>{listed}</Relationships>"
            )
    return saved.getvalue()


def docx(body, namespace=WORD, **others):
    def part(name, content):
        return f'<{name} xmlns="{namespace}" xmlns:m="urn:math">{content}</{name}>'

    parts = {f"word/{name}.xml": part(name, content) for name, content in others.items()}
    parts["word/document.xml"] = part("document", f"<body>{body}</body>")
    related = [(name, f"{name}.xml") for name in others]
    return package("word/document.xml", parts, {"word/document.xml": related})
