"""Each client is installed as a user would install it, and runs its example against a gateway."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.files import lines, pdf

pytestmark = pytest.mark.slow

OPENAPI = Path(__file__).parents[2] / "openapi"
PRINTED = [
    "ada lovelace maintains billing service: Ada Lovelace maintains the billing service.",
    "billing service depends_on ledger: The billing service depends on the ledger.",
    "G6_E_MEMORY_NOT_FOUND: try example",
    "Deleted 1 item",
]
WITH_A_KEY_IN_PYTHON = """
import sys
from g6_client import AuthenticatedClient, Client
from g6_client.api.ctx_cognee import status
for client in Client(sys.argv[1]), AuthenticatedClient(sys.argv[1], token=sys.argv[2]):
    print(status.sync(client=client).code)
"""
WITH_A_KEY_IN_TYPESCRIPT = """
import { createClient } from "g6-client";
for (const key of [undefined, process.argv[3]]) {
  const { data, error } = await createClient({ baseUrl: process.argv[2], key }).GET("/v1/status");
  console.log((data ?? error)?.code);
  // @ts-expect-error: the types are no mere `any`
  data?.result.nonesuch;
}
"""
FILE_IN_PYTHON = """
import sys
from g6_client import Client
from g6_client.api.ingestion import files
from g6_client.types import File
with open("a.pdf", "rb") as stream:
    reply = files.sync(client=Client(sys.argv[1]), body=File(stream), dataset="notes")
print(reply.result.text)
"""
FILE_IN_TYPESCRIPT = """
import { readFileSync } from "node:fs";
import { createClient } from "g6-client";
const { data } = await createClient({ baseUrl: process.argv[2] }).POST("/v1/files", {
  params: { query: { dataset: "notes" } },
  body: readFileSync("a.pdf"),
});
console.log(data?.result.text);
"""
WITHOUT_AND_WITH_A_KEY = ["G6_E_GATEWAY_UNAUTHORIZED", "G6_OK"]


def new_key(gateway):
    return gateway.add_key("example")["Authorization"].removeprefix("Bearer ")


def run(*command, cwd, **variables):
    environment = os.environ | {"NO_PROXY": "127.0.0.1"} | variables
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


def test_the_python_client_adds_chains_forgets_and_reads_a_refusal(gateway, fake, tmp_path):
    site, python = tmp_path / "site", sys.executable
    run(
        python,
        "-m",
        "uv",
        "pip",
        "install",
        "--no-deps",
        "--target",
        site,
        OPENAPI / "python",
        cwd=tmp_path,
    )
    shutil.copy(OPENAPI / "python/example.py", tmp_path)

    assert run(python, "example.py", gateway.url, cwd=tmp_path, PYTHONPATH=str(site)) == PRINTED
    assert not fake.dataset("example").items

    (tmp_path / "a.pdf").write_bytes(pdf(lines("Read.")))
    sending = python, "-c", FILE_IN_PYTHON, gateway.url
    assert run(*sending, cwd=tmp_path, PYTHONPATH=str(site)) == ["Read."]

    keyed = python, "-c", WITH_A_KEY_IN_PYTHON, gateway.url, new_key(gateway)
    assert run(*keyed, cwd=tmp_path, PYTHONPATH=str(site)) == WITHOUT_AND_WITH_A_KEY


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_typescript_client_type_checks_and_does_the_same(gateway, fake, tmp_path):
    source = OPENAPI / "typescript"
    pinned = json.loads((source / "package.json").read_text())["devDependencies"]
    tools = [f"{name}@{pinned[name]}" for name in ("typescript", "@types/node")]
    (tmp_path / "package.json").write_text('{"type": "module"}')
    [packed] = run("npm", "pack", "--silent", source, cwd=tmp_path)
    run("npm", "install", "--prefer-offline", "--no-audit", f"./{packed}", *tools, cwd=tmp_path)
    shutil.copy(source / "example.ts", tmp_path)
    (tmp_path / "keyed.ts").write_text(WITH_A_KEY_IN_TYPESCRIPT)
    (tmp_path / "file.ts").write_text(FILE_IN_TYPESCRIPT)
    config = json.loads((source / "tsconfig.json").read_text())
    (tmp_path / "tsconfig.json").write_text(
        json.dumps(config | {"files": ["example.ts", "keyed.ts", "file.ts"]})
    )

    run("npx", "--no", "tsc", cwd=tmp_path)

    assert run("node", "dist/example.js", gateway.url, cwd=tmp_path) == PRINTED
    assert not fake.dataset("example").items

    (tmp_path / "a.pdf").write_bytes(pdf(lines("Read.")))
    assert run("node", "dist/file.js", gateway.url, cwd=tmp_path) == ["Read."]

    keyed = run("node", "dist/keyed.js", gateway.url, new_key(gateway), cwd=tmp_path)
    assert keyed == WITHOUT_AND_WITH_A_KEY
