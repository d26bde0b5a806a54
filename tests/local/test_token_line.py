import stat

import pytest

from gateway.errors import SetupError
from gateway.keyfile import TOKEN_LINE, read_key_file
from gateway.local.token_line import write_token, written_token

SAVED_AS = [
    ("", "utf-8", "\n"),
    ("\ufeff", "utf-8", "\r\n"),
    ("", "cp1252", "\r\n"),
    ("\ufeff", "utf-16-le", "\r\n"),
    ("\ufeff", "utf-16-be", "\n"),
    ("", "utf-16-le", "\n"),
    ("\ufeff", "utf-32-le", "\n"),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / ".env"


def test_a_new_key_file_is_private(path):
    write_token(path, "new")
    assert path.read_text() == "COGNEE_API_TOKEN=new\n"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(("mark", "encoding", "newline"), SAVED_AS)
def test_other_lines_keep_their_bytes(path, mark, encoding, newline):
    before = f"{mark}# café{newline}# COGNEE_API_TOKEN=old{newline}OTHER='a b'"
    path.write_bytes(before.encode(encoding))
    write_token(path, "new")
    assert path.read_bytes() == f"{before}{newline}COGNEE_API_TOKEN=new{newline}".encode(encoding)
    assert read_key_file(path).token == "new"


@pytest.mark.parametrize(("mark", "encoding", "newline"), SAVED_AS)
@pytest.mark.parametrize("old", ["old", '"old"', " 'old'", "<your Cognee API key>", ""])
def test_a_token_is_replaced_where_it_stands(path, mark, encoding, newline, old):
    text = f"{mark}export COGNEE_API_TOKEN=%s # mine{newline}OTHER=é{newline}"
    path.write_bytes((text % old).encode(encoding))
    write_token(path, "new")
    assert path.read_bytes() == (text % "new").encode(encoding)


def test_a_linked_key_file_stays_a_link(path, tmp_path):
    (tmp_path / "real").write_text("A=1\n")
    path.symlink_to(tmp_path / "real")
    write_token(path, "new")
    assert path.is_symlink() and written_token(tmp_path / "real") == "new"


def test_a_file_that_is_not_text_is_left_alone(path):
    path.write_bytes(b"\x00\x00\x01binary")
    with pytest.raises(SetupError, match="not text"):
        write_token(path, "new")
    assert path.read_bytes() == b"\x00\x00\x01binary"


def test_the_placeholder_is_no_token_but_a_mistyped_one_is_somebodys(path):
    path.write_text(TOKEN_LINE)
    assert written_token(path) is None
    path.write_text("COGNEE_API_TOKEN=Bearer abc")
    assert written_token(path) == "Bearer abc"
