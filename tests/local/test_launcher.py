import socket
import sys

import pytest

from gateway.errors import NotLocal, SetupError
from gateway.local import model_files
from gateway.local.files import locked
from gateway.local.launcher import Launcher
from gateway.local.runtime import Runtime
from gateway.settings import Settings
from tests.support.gateway import free_port


def test_a_busy_port_is_explained_before_anything_is_installed(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        settings = Settings(home=tmp_path, cognee_url=f"http://127.0.0.1:{busy.getsockname()[1]}")
        with pytest.raises(SetupError, match=r"in use.*G6_COGNEE_URL"), Launcher(settings) as up:
            up.start()
    assert not (tmp_path / "runtime").exists()


def test_a_second_launcher_leaves_the_first_ones_record(tmp_path):
    (tmp_path / "cognee").mkdir()
    (tmp_path / "launch.json").touch()
    settings = Settings(home=tmp_path, cognee_url=f"http://127.0.0.1:{free_port()}")
    with (
        locked(tmp_path / "cognee" / "lock", patience=0, busy=""),
        pytest.raises(SetupError, match="Another"),
        Launcher(settings) as second,
    ):
        second.start()
    assert (tmp_path / "launch.json").exists()


@pytest.mark.parametrize(
    ("url", "error"), [("http://example.com:8000", NotLocal), ("https://127.0.0.1:9", SetupError)]
)
def test_an_address_that_up_cannot_serve_is_refused(tmp_path, url, error):
    with pytest.raises(error, match="G6_COGNEE_URL"):
        Launcher(Settings(home=tmp_path, cognee_url=url))


def test_a_failed_install_is_explained_and_not_taken_for_done(tmp_path, monkeypatch):
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "empty-cache"))
    for _ in range(2):
        with pytest.raises(SetupError, match=r"(?s)Installing Cognee stopped.*Check the network"):
            Runtime(tmp_path / "runtime").install(print, cognee=True, model=False)


def test_onnx_runtime_is_installed_once_when_the_environment_lacks_it(tmp_path, monkeypatch):
    uv = tmp_path / "uv"
    runtime = Runtime(tmp_path / "runtime")
    uv.write_text(f"#!/bin/sh\nmkdir -p '{model_files.packages(runtime.models)}'\n")
    uv.chmod(0o700)
    monkeypatch.setattr("gateway.local.runtime.find_uv_bin", lambda: str(uv))
    monkeypatch.setattr(model_files, "present", lambda _: True)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    said = []
    for _ in range(2):
        runtime.install(said.append, cognee=False, model=True)
    assert len(said) == 1
    assert "ONNX Runtime" in said[0]
