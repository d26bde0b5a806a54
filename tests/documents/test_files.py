import io

import pytest

from gateway.documents.files import readers

PAGE = """<!DOCTYPE html><html><head><title>Café</title><style>p {}</style></head>
<body><h1>Café</h1><script>let a = "<p>no</p>"</script><!-- nor this -->
<p>Ada   main<b>tains</b>
the bill&shy;ing&nbsp;service &amp; more.<br>Next line<ul><li>one<li>two</ul>
<svg><title>icon</title></svg><table><tr> <td>a<td>b<tr><td>c</table><pre>x
  y</pre>"""


def read(data, suffix=""):
    return readers.read_document(io.BytesIO(data), suffix)


def pdf(*lines, password=None):
    pypdf = pytest.importorskip("pypdf")
    name, mapping = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    font = mapping({name("/Subtype"): name("/Type1"), name("/BaseFont"): name("/Helvetica")})
    writer, saved = pypdf.PdfWriter(), io.BytesIO()
    for line in lines:
        page, content = writer.add_blank_page(600, 800), pypdf.generic.ContentStream(None, None)
        page[name("/Resources")] = mapping({name("/Font"): mapping({name("/F1"): font})})
        content.set_data(f"BT /F1 12 Tf 50 700 Td ({line}) Tj ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(saved)
    return saved.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("suffix", [".HTML", ""])
def test_html_is_read_as_its_visible_text(encoding, suffix):
    assert read(PAGE.replace("\n", "\r\n").encode(encoding), suffix).split("\n\n") == [
        "Café",
        "Ada maintains the billing service & more.\nNext line",
        *("one", "two", "a | b", "c", "x\n  y"),
    ]


@pytest.mark.parametrize(
    ("head", "text", "encoding"),
    [
        ("<meta charset=KOI8-R>", "Привет", "koi8-r"),
        (
            '<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">',
            "①請求",
            "cp932",
        ),
        ('<?xml version="1.0" encoding="iso-8859-2"?>', "Łódź", "iso8859-2"),
        ("<meta charset=iso-8859-1>", "“quoted”", "cp1252"),
        ("<meta charset=windows-1252>", "converted café", "utf-8"),
        ("<meta charset=utf-8>", "converted café", "cp1252"),
        ("<!-- <meta charset=koi8-r> --><meta charset=base64>", "café", "cp1252"),
    ],
)
def test_html_honours_its_charset_unless_the_bytes_deny_it(head, text, encoding):
    assert read(f"{head}<p>{text}".encode(encoding), ".htm") == text


def test_decomposed_accents_and_fixed_spaces_read_as_the_usual_ones():
    assert read("Zoe\u0308\xa0Ray".encode(), ".txt") == "Zoë Ray"


def test_markdown_keeps_its_markup():
    assert read(b"<html>\r\n# Title\r\n", ".md") == "<html>\n# Title\n"


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_is_read_page_by_page_whatever_its_name(password):
    assert read(pdf("Page one.", "Page two.", password=password)) == "Page one.\n\nPage two."


def test_a_pdf_with_nothing_to_read_says_why():
    with pytest.raises(ValueError, match="OCR"):
        read(pdf(""))
    with pytest.raises(ValueError, match="password"):
        read(pdf("Secret.", password="key"))
    with pytest.raises(ValueError, match="damaged"):
        read(pdf("Cut short.")[:100])


def test_docx_is_read_in_order_with_tables_and_tracked_changes():
    docx = pytest.importorskip("docx")
    document, saved = docx.Document(), io.BytesIO()
    document.add_heading("Team")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Ada", "billing"
    paragraph = document.add_paragraph("Owner: ")
    for change, word in (("w:del", "Grace"), ("w:ins", "Zoë")):
        paragraph._p.append(wrapper := docx.oxml.OxmlElement(change))
        wrapper.append(paragraph.add_run(word)._r)
    document.save(saved)
    assert read(saved.getvalue()) == "Team\n\nAda | billing\n\nOwner: Zoë"
    with pytest.raises(ValueError, match="damaged"):
        read(saved.getvalue()[:500], ".docx")


def test_without_the_extra_a_pdf_names_it(monkeypatch):
    monkeypatch.setattr(readers, "find_spec", lambda _: None)
    with pytest.raises(ValueError, match=r"g6-gateway\[documents\]"):
        read(b"%PDF-1.7")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"{\\rtf1 hello}", "RTF"), (b"\xd0\xcf\x11\xe0..", "Office"), (b"\1\2\3ab" * 50, "control")],
)
def test_other_formats_are_refused_by_name(data, cause):
    with pytest.raises(ValueError, match=cause):
        read(data, ".txt")
