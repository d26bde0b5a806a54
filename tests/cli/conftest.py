import json
import os

import pytest
from typer.testing import CliRunner

from gateway.cli.main import app


@pytest.fixture
def command_for(monkeypatch, tmp_path):
    """`command_for(gateway)` runs the command line in this process, in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith("G6_") and not name.startswith(("G6_TEST_", "G6_RUNTIME_")):
            monkeypatch.delenv(name)

    def bind(gateway):
        def run(*arguments, stdin=None, **variables):
            result = CliRunner().invoke(
                app,
                list(map(str, arguments)),
                input=stdin,
                env=gateway.environment | variables,
                catch_exceptions=False,
            )
            if "--json" in arguments:
                result.json = json.loads(result.stdout)
            return result

        return run

    return bind


@pytest.fixture
def g6(command_for, gateway):
    return command_for(gateway)


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
