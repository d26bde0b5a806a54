"""The manual against the product."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from gateway.deadlines import CallerLeft
from gateway.envelope import SUCCESS_CODES
from gateway.errors import refusals
from gateway.gate import judge
from gateway.gate.policy import Policy, read_policy
from gateway.ops.catalog import OPERATIONS
from gateway.settings import Settings
from tests.support.files import lines, pdf

ROOT = Path(__file__).parent.parent
# In the order of the README's table, so that a page may build on an earlier one.
LISTED = re.findall(r"^\| \[.*?\]\((docs/[\w-]+\.md)\)", (ROOT / "README.md").read_text(), re.M)
PAGES = {name: (ROOT / name).read_text() for name in ["README.md", *LISTED]}


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


def test_the_readme_lists_every_page():
    assert set(LISTED) == {f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md")}


def test_every_setting_is_documented_and_no_other():
    documented = set(re.findall(r"`(G6_[A-Z_]+)`", PAGES["docs/configuration.md"]))
    assert documented == {f"G6_{name.upper()}" for name in Settings.model_fields}


def test_every_code_is_documented_and_no_other():
    of_the_gate = (v for v in vars(judge).values() if isinstance(v, str) and v.startswith("G6_E_"))
    codes = {*SUCCESS_CODES, CallerLeft.code, *(kind.code for kind in refusals()), *of_the_gate}
    assert set(re.findall(r"`(G6_(?:E_\w+|OK|ACCEPTED))`", PAGES["docs/codes.md"])) == codes


def test_every_route_is_documented():
    manual = re.sub(r"\$[A-Z]+", "{id}", "".join(PAGES.values()))
    assert [op.path for op in OPERATIONS.values() if op.path not in manual] == []


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(name):
    prose = re.sub(r"(?ms)^```.*?^```", "", PAGES[name])
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = (ROOT / name).parent / target if target else ROOT / name
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_example_rules_parse(tmp_path):
    (tmp_path / "gate.toml").write_text(blocks("toml", PAGES["docs/gate.md"])[0])
    assert isinstance(read_policy(tmp_path / "gate.toml", ["add", "search"]), Policy)


@pytest.mark.cognee
def test_every_curl_example_works(real_gateway, tmp_path):
    notes = ROOT / "scripts" / "demo_notes"
    for note in notes.rglob("*.md"):
        source = note.relative_to(notes).as_posix()
        assert real_gateway.add(note.read_text(), "demo", source=source).status == 200
    (tmp_path / "report.pdf").write_bytes(pdf(lines("The ledger uses Postgres.")))
    ids, ran = {}, 0
    for name, text in PAGES.items():
        commands = (c for block in blocks("sh", text) for c in re.split(r"\n(?=\S)", block))
        for command in (c for c in commands if c.startswith("curl")):
            if " jq " in command and not shutil.which("jq"):
                continue
            local = re.sub(
                r"(localhost|127\.0\.0\.1):8060", f"127.0.0.1:{real_gateway.port}", command
            )
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", local],
                env=os.environ | ids | {"no_proxy": "*"},
                cwd=tmp_path,
                capture_output=True,
                check=True,
            )
            reply = json.loads(done.stdout)
            assert reply["completion_state"] == "qualified-draft", (name, command, reply)
            result, ran = reply["result"], ran + 1
            if "link_from" in command:
                assert result["chain"], (name, command)
            if result.get("job"):
                ids["JOB"] = real_gateway.finished(result["job"]["id"])["id"]
            if result.get("sync"):
                ids["SYNC"] = real_gateway.finished(result["sync"]["job"]["id"])["id"]
            if result.get("hits"):
                ids["ITEM"] = result["hits"][0]["cites"]["item_id"]
    assert ran > 20
