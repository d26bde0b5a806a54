import pytest

from gateway.keyfile import read_key_file

TOKEN = "abc.DEF-123_x"
LINE = f"COGNEE_API_TOKEN={TOKEN}"


@pytest.fixture
def read(tmp_path):
    def saved_as(data, mode=0o600):
        path = tmp_path / ".env"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        path.chmod(mode)
        return read_key_file(path)

    return saved_as


@pytest.mark.parametrize(
    "data",
    [
        LINE,
        f"export {LINE}\n",
        f'COGNEE_API_TOKEN="{TOKEN}"\n',
        f"COGNEE_API_TOKEN = '{TOKEN}'  # mine\n",
        f"# café\r\nOTHER=1\r\n{LINE}\r\n",
        f"OTHER=1\r{LINE}\r",
        f"\ufeff{LINE}\n",
        f"COGNEE_API_TOKEN=old\n{LINE}\n",
        f"not a setting\n{LINE}\n",
        f"# café\n{LINE}\n".encode("cp1252"),
        *(f"{LINE}\r\n".encode(codec) for codec in ("utf-16", "utf-16-le", "utf-16-be")),
    ],
)
def test_the_token_reads_the_same_however_the_file_was_saved(read, data):
    key_file = read(data)
    assert (key_file.token, key_file.warnings) == (TOKEN, ())


def test_the_environment_is_never_a_source(read, monkeypatch):
    monkeypatch.setenv("COGNEE_API_TOKEN", TOKEN)
    assert read("OTHER=1\n").token is None
    assert read("COGNEE_API_TOKEN=${COGNEE_API_TOKEN}\n").token != TOKEN


def test_a_file_that_others_can_read_draws_a_warning(read):
    key_file = read(LINE, 0o644)
    assert key_file.token == TOKEN
    assert "chmod 600" in key_file.warnings[0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (f"\n\n{TOKEN}\n", "Line 3"),
        ("COGNEE_API_TOKEN=<your Cognee API key>", "a space"),
        (f'COGNEE_API_TOKEN="{TOKEN}\\r\\nX-Other: 1"', "a space"),
        (b"\x00\x01\x02\x00\x00", "not text"),
    ],
)
def test_a_file_that_gives_no_token_says_why_without_echoing_it(read, data, words):
    key_file = read(data)
    assert key_file.token is None
    assert words in key_file.warnings[0]
    assert TOKEN not in repr(key_file)
