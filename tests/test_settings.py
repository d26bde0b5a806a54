import pytest

from gateway.errors import SetupError
from gateway.settings import Settings, load_settings


def test_a_bad_value_is_named_by_its_variable(monkeypatch):
    monkeypatch.setenv("G6_COGNEE_TIMEOUT", "soon")
    with pytest.raises(SetupError, match="G6_COGNEE_TIMEOUT"):
        load_settings()


def test_the_home_is_created_for_its_owner_alone(home):
    Settings(home=home).create_home()
    assert home.stat().st_mode & 0o777 == 0o700
