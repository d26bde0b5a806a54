import io
from contextlib import closing

import pytest

from gateway.documents.files import convert, readers
from gateway.documents.files.converter import Converter, Limits, OverLimit
from tests.support.files import docx


def read(data, suffix=""):
    return readers.read_document(io.BytesIO(data), suffix)


def test_decomposed_accents_and_fixed_spaces_read_as_the_usual_ones():
    assert read("Zoe\u0308\xa0Ray".encode(), ".txt") == "Zoë Ray"


def test_markdown_keeps_its_markup():
    assert read(b"<html>\r\n# Title\r\n", ".md") == "<html>\n# Title\n"


def test_without_the_extra_a_pdf_names_it(monkeypatch):
    monkeypatch.setattr(convert, "find_spec", lambda _: None)
    with pytest.raises(ValueError, match=r"g6-gateway\[documents\]"):
        convert.convert(b"%PDF-1.7", "pdf", [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"{\\rtf1 hello}", "RTF"), (b"\xd0\xcf\x11\xe0..", "Office"), (b"\1\2\3ab" * 50, "control")],
)
def test_other_formats_are_refused_by_name(data, cause):
    with pytest.raises(ValueError, match=cause):
        read(data, ".txt")


def test_a_file_that_takes_too_much_memory_is_stopped_and_the_next_is_read():
    with closing(Converter(Limits(seconds=600, megabytes=120))) as converter:
        with pytest.raises(OverLimit, match="120 MB of memory"):
            converter.convert(docx(f"<p><r><t>{'a' * 150_000_000}</t></r></p>"), "docx")
        assert converter.convert(b"<h1>Next", "html").text == "# Next"


def test_a_module_among_the_documents_is_not_imported(tmp_path, monkeypatch):
    (tmp_path / "json.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    with closing(Converter(readers.LIMITS)) as converter:
        assert converter.convert(b"<p>Read", "html").text == "Read"
