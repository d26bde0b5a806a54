import pytest

from gateway.errors import SetupError
from gateway.local.platforms import Platform
from gateway.local.runtime import Runtime

INTEL_MAC = Platform("Darwin", "x86_64", (24, 1, 0), (3, 12))


@pytest.mark.parametrize(
    "platform",
    [
        Platform("Linux", "x86_64", (2, 28), (3, 11)),
        Platform("Linux", "aarch64", (2, 41), (3, 14)),
        Platform("Darwin", "arm64", (22, 6, 0), (3, 13)),
        Platform("Darwin", "arm64", (23, 0, 0), (3, 14)),
    ],
)
def test_a_platform_with_every_library_is_accepted(platform):
    platform.check_cognee()
    platform.check_embeddings()


@pytest.mark.parametrize(
    ("platform", "named"),
    [
        (INTEL_MAC, "Intel Mac"),
        (Platform("Darwin", "arm64", (21, 6, 0), (3, 12)), "macOS 12"),
        (Platform("Darwin", "arm64", (22, 6, 0), (3, 14)), "macOS 13 with Python 3.14"),
        (Platform("Linux", "x86_64", (), (3, 12)), "glibc 2.28"),
        (Platform("Linux", "x86_64", (2, 17), (3, 12)), "glibc 2.28"),
        (Platform("Linux", "armv7l", (2, 36), (3, 12)), "armv7l"),
    ],
)
def test_a_refusal_names_the_platform_and_the_way_round(platform, named):
    for check in (platform.check_cognee, platform.check_embeddings):
        with pytest.raises(SetupError, match=f"{named}.*g6-gateway serve"):
            check()


def test_python_3_15_lacks_only_the_bundled_embeddings():
    platform = Platform("Linux", "x86_64", (2, 36), (3, 15))
    platform.check_cognee()
    with pytest.raises(SetupError, match="your own embedding model"):
        platform.check_embeddings()


def test_a_platform_is_refused_before_anything_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setattr(Platform, "current", lambda: INTEL_MAC)
    with pytest.raises(SetupError, match="Intel Mac"):
        Runtime(tmp_path / "runtime").install(print, cognee=True, model=True)
    assert not (tmp_path / "runtime").exists()
