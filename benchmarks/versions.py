"""Runs the real flow against several Cognees, each installed in an environment of its own."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from uv import find_uv_bin

from benchmarks import harness
from benchmarks.stand_in_model import KEY
from gateway.cognee.accounts import Accounts
from gateway.cognee.address import local_address
from gateway.launch_record import DIMENSIONS
from gateway.local import model_files
from gateway.local.runtime import Runtime

SETUPS = ("1.6.6", "1.6.6-open", "1.0.9", "0.5.8")  # "open" is with sign-in and isolation off
_ACCOUNT = "tester@example.com", "only-for-this-run"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("setups", nargs="*", default=SETUPS, help=f"default: {' '.join(SETUPS)}")
    runtime = Runtime(harness.RUNTIME)
    runtime.install(print, cognee=False, model=True)
    passed = {}
    with harness.module_server("benchmarks.stand_in_model", str(runtime.models)) as model:
        for setup in parser.parse_args().setups:
            print(f"Cognee {setup}", flush=True)
            with harness.scratch() as folder, _cognee(setup, folder, model.url) as url:
                variables = {
                    "G6_TEST_COGNEE_URL": url,
                    "G6_TEST_COGNEE_KEY_FILE": str(folder / "key.env"),
                    "G6_TEST_STAND_IN_MODEL": "1",
                }
                command = [sys.executable, "-m", "pytest", "-q", "tests/test_real_flow.py"]
                done = subprocess.run(command, cwd=harness.ROOT, env=os.environ | variables)
                passed[setup] = done.returncode == 0
    for setup, ok in passed.items():
        print(f"Cognee {setup}: {'passed' if ok else 'FAILED'}")
    return 0 if all(passed.values()) else 1


def _install(version: str) -> Path:
    environment = harness.RUNTIME / f"cognee-{version}"
    if not (environment / "installed").exists():
        uv, python = find_uv_bin(), str(environment / "bin" / "python")
        subprocess.run([uv, "venv", "-q", "--clear", "-p", sys.executable, environment], check=True)
        subprocess.run([uv, "pip", "install", "-q", "-p", python, f"cognee=={version}"], check=True)
        (environment / "installed").touch()
    return environment


@contextmanager
def _cognee(setup: str, folder: Path, model_url: str) -> Iterator[str]:
    version, _, mode = setup.partition("-")
    environment, port = _install(version), harness.free_port()
    packages = next(environment.glob("lib/python*/site-packages"))
    # 0.5.8 cannot build with the openai_compatible provider.
    embedder = "openai" if version.startswith("0.") else "openai_compatible"
    variables = {
        "HTTP_API_HOST": "127.0.0.1",
        "HTTP_API_PORT": str(port),
        "TELEMETRY_DISABLED": "1",
        "REQUIRE_AUTHENTICATION": str(mode != "open"),
        "ENABLE_BACKEND_ACCESS_CONTROL": str(mode != "open"),
        "LLM_PROVIDER": "custom",
        "LLM_MODEL": "openai/gpt-4o-mini",
        "EMBEDDING_PROVIDER": embedder,
        "EMBEDDING_MODEL": (
            "openai/text-embedding-3-small" if embedder == "openai" else model_files.REPOSITORY
        ),
        "EMBEDDING_DIMENSIONS": str(DIMENSIONS),
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "HF_HUB_OFFLINE": "1",
        # Older versions try to download a graph extension; this keeps the attempt on loopback.
        **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), model_url),
        **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost"),
        "ORT_DISABLE_TELEMETRY": "1",
        "PYTHONDONTWRITEBYTECODE": "",
        "TIKTOKEN_CACHE_DIR": str(packages / "litellm" / "litellm_core_utils" / "tokenizers"),
        "COGNEE_LOGS_DIR": str(folder / "logs"),
        **{f"{use}_ROOT_DIRECTORY": str(folder / use) for use in ("DATA", "SYSTEM", "CACHE")},
        **{f"{use}_ENDPOINT": f"{model_url}/v1" for use in ("LLM", "EMBEDDING")},
        **{f"{use}_API_KEY": KEY for use in ("LLM", "EMBEDDING")},
    }
    command = [str(environment / "bin" / "python"), "-Im", "cognee.api.client"]
    with harness.server(command, port, variables) as cognee:
        with Accounts(local_address(cognee.url), timeout=300) as accounts:
            accounts.register(*_ACCOUNT)
            (folder / "key.env").write_text(
                f"COGNEE_API_TOKEN={accounts.make_api_key(*_ACCOUNT)}\n"
            )
        yield cognee.url


if __name__ == "__main__":
    sys.exit(main())
