import pytest

from gateway.decoding import decode_text

TEXT = "Zoë’s café costs €5.\nSo “they” say.\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_way_of_saving_reads_the_same(encoding, ending):
    assert decode_text(TEXT.replace("\n", ending).encode(encoding)) == TEXT


def test_utf16_with_no_mark_is_known_by_its_spaces_alone():
    text = "Служба счетов зависит от базы данных.\n" * 3
    assert decode_text(text.encode("utf-16-le")) == text


def test_a_windows_line_pasted_into_utf8_spoils_no_other_accent():
    assert decode_text(TEXT.encode() + "René\n".encode("cp1252")) == TEXT + "René\n"


def test_windows_text_that_holds_a_valid_utf8_pair_is_still_windows_text():
    text = "„Groß“ für Jürgen"
    assert decode_text(text.encode("cp1252")) == text


def test_joined_files_lose_their_inner_marks():
    assert decode_text("a\n".encode("utf-8-sig") * 2 + b"\x1a") == "a\na\n"


def test_a_declared_encoding_counts_only_if_the_bytes_are_not_utf8():
    assert decode_text("Привет".encode("koi8-r"), "koi8-r") == "Привет"
    assert decode_text("Привет".encode(), "koi8-r") == "Привет"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Plain text with one stray\0 byte.", "NUL"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "NUL"),
        ("Служба счетов зависит от базы данных.".encode("cp1251"), "save it as UTF-8"),
        ("cut short".encode("utf-16")[:-1], "not text"),
    ],
)
def test_what_would_be_gibberish_is_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        decode_text(data)
