import pytest

from gateway.cognee.replies import Health


@pytest.mark.parametrize(
    ("version", "old"),
    [("1.6.0", False), ("1.10.2-local", False), ("2.0", False), ("1.0.9", True), ("unknown", True)],
)
def test_versions_compare_as_numbers(version, old):
    assert Health("ready", "healthy", version).has_sessions != old
