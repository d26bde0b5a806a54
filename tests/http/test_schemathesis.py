"""Generated requests against the served document. G6_TEST_FUZZ_EXAMPLES makes the run longer."""

import os
import subprocess
import sys

import pytest

from gateway.ops.catalog import OPERATIONS

pytestmark = pytest.mark.slow

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "unsupported_method",
)
EXAMPLES = os.environ.get("G6_TEST_FUZZ_EXAMPLES")
# Random names would all be refused as unknown, and no answer's schema would be tried.
CONFIG = """
[dictionaries]
datasets = { values = ["notes"] }
users = { values = ["ada"] }
entities = { values = ["Ada Lovelace", "billing service", "ledger"] }
ids = { values = IDS }

[parameters]
"path.id" = { dictionary = "ids", probability = 0.7 }
"query.dataset" = { dictionary = "datasets", probability = 0.7 }
"body.dataset" = { dictionary = "datasets", probability = 0.7 }
"query.user" = { dictionary = "users", probability = 0.7 }
"body.user" = { dictionary = "users", probability = 0.7 }
"body.link_from" = { dictionary = "entities", probability = 0.7 }
"body.link_to" = { dictionary = "entities", probability = 0.7 }
"""


def test_no_request_gives_a_server_error_or_a_response_outside_the_document(gateway, tmp_path):
    item = gateway.add("Ada Lovelace maintains the billing service.").result["item"]
    job = gateway.add("The billing service uses the ledger.", wait=False).result["job"]
    (tmp_path / "schemathesis.toml").write_text(CONFIG.replace("IDS", str([item["id"], job["id"]])))
    run = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{gateway.url}/openapi.json"),
            *("--checks", ",".join(CHECKS), "--seed", "6", "--max-examples", EXAMPLES or "10"),
            *("--phases", "examples,coverage,fuzzing" if EXAMPLES else "examples,fuzzing"),
            *("--generation-database", "none", "--suppress-health-check", "all"),
            *("--request-timeout", "60", "--no-color"),
        ],
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
    )

    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert f"Tested: {len(OPERATIONS) + 1}\n" in run.stdout  # and /healthz
