import pytest

from gateway.graph import readings


@pytest.fixture
def texts_read(monkeypatch):
    read, real = [], readings.read_text
    monkeypatch.setattr(readings, "read_text", lambda t, s: read.append(t) or real(t, s))
    return read
