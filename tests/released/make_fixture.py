"""Writes the fixture. scripts/make_released_home runs this with the released commit's modules.

`home/` is the home, `cognee.json` is what the fake Cognee held, `export.json` is a graph's export,
and `answers.json` is what the released gateway answered to some reads. Every secret is made up.
"""

import json
import shutil
import sys
import time
from dataclasses import asdict
from pathlib import Path
from unittest.mock import patch

from gateway.gate.audit import Audit
from gateway.launch_record import LaunchRecord
from gateway.local.credentials import load_credentials
from gateway.local.model_choice import read_model_choice
from tests.support import talk
from tests.support.fake_cognee import FakeCognee
from tests.support.gateway import eventually, gateway_thread, write_key_file
from tests.support.jobs import submit

FILES = ["gateway.db", "gate.toml", "audit.key", "sources.json", "secrets.json", "launch.json"]
TWO_DAYS_NS = 2 * 24 * 3600 * 10**9
POLICY = """\
credentials = "block"

[[rule]]
operation = ["add", "search"]
dataset = "hr-*"
min_characters = 10
decision = "review"
"""


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1) + "\n")


def ok(reply):
    assert reply.status < 300, reply.text
    return reply.result


def write_launcher_files(home):
    with patch("secrets.token_hex", side_effect=[digit * 64 for digit in "1234"]):
        credentials = load_credentials(home / "secrets.json")
        Audit(home)
    credentials.api_key = "5f0c" * 16
    credentials.save(home / "secrets.json")
    models = read_model_choice(home / "cognee.env").describe()
    record = LaunchRecord(cognee_url="http://127.0.0.1:8000", models=models)
    (home / "launch.json").write_text(record.model_dump_json())


def add_a_folder(gateway, folder):
    folder.mkdir()
    (folder / "team.md").write_text("Ada Lovelace maintains the billing service.")
    added = gateway.command("add", folder, "--dataset", "notes", "--send")
    assert added.returncode == 0, added.stderr
    sources = gateway.home / "sources.json"
    sources.write_text(sources.read_text().replace(str(folder.parent), "/sample"))


def fill_the_graph(gateway):
    def write(tool, **fields):
        ok(gateway.post(f"/v1/graph/{tool}", dataset="notes", **fields))

    write("entities", name="Billing Service", entity_type="service", properties={"tier": 1})
    write("entities", name="Ledger Database", entity_type="database", source="catalog")
    ends = {"from_entity": "Billing Service", "to_entity": "Ledger Database"}
    write("relationships", **ends, relationship="depends_on", weight=0.5, source="catalog")
    write("extract", content="The Ledger Database runs in Zürich.", source="wiki", dry_run=False)


def converse(gateway):
    fields = {"topics": ["billing"], "idempotency_key": "turn-1"}
    first = talk.turn(gateway, "We migrated the invoices to Postgres.", "Noted.", **fields)
    talk.turn(gateway, "My sister is running a marathon.", "Good!", previous_interaction_id=first)
    for number in range(5):  # so that recall must find the first two by their words
        talk.turn(gateway, f"Hello {number}.")
    talk.turn(gateway, "I lost the invoices.", "Sorry.", user="bob")
    ok(talk.remember(gateway, "Ada prefers green tea.", importance=0.9, tags=["drinks"]))
    ok(talk.remember(gateway, "Ada bought two bicycles."))
    talk.settled(gateway)


def leave_two_jobs_open(gateway, fake):
    """Cognee is down, so both jobs wait. Then a new rule holds one of them."""

    def waiting(job):
        return gateway.get(f"/v1/jobs/{job}").result["job"]["waiting"] or ""

    fake.close()
    queued = [{"text": "Grace Hopper owns the search service.", "source": "owners.md"}]
    held = [{"text": "Alan Turing owns the payroll service.", "source": "payroll.md"}]
    jobs = {
        "queued": ok(submit(gateway, queued, idempotency_key="import-1"))["job"]["id"],
        "held": ok(submit(gateway, held, dataset="hr-files"))["job"]["id"],
    }
    gateway.write_policy(POLICY)
    eventually(lambda: waiting(jobs["queued"]) and "gate holds" in waiting(jobs["held"]), 60)
    return jobs


def make(output, home):
    fake = FakeCognee()
    write_key_file(home, fake.token)
    write_launcher_files(home)
    with gateway_thread(home, fake.url) as gateway:
        add_a_folder(gateway, home.parent / "notes")
        fill_the_graph(gateway)
        converse(gateway)
        (finished,) = ok(gateway.get("/v1/jobs", dataset="notes"))["jobs"]
        answers = {
            "finished_job": ok(gateway.get(f"/v1/jobs/{finished['id']}"))["job"],
            "items": ok(gateway.get("/v1/datasets", dataset="notes"))["items"],
            "conversation": ok(gateway.get("/v1/conversations/export", user="ada")),
        }
        write_json(output / "export.json", ok(gateway.get("/v1/graph/export", dataset="notes")))
        with patch("secrets.token_urlsafe", side_effect=["owner", "reader", "revoked"]):
            gateway.http.headers.update(gateway.add_key("owner"))
            gateway.add_key("reader", read_only=True, datasets=["note*"], users=["ada"])
            gateway.add_key("revoked")
        assert gateway.command("keys", "revoke", "revoked").returncode == 0
        answers["open_jobs"] = leave_two_jobs_open(gateway, fake)
        answers["audit"] = ok(gateway.get("/v1/audit"))["entries"]
    assert not (home / "gateway.db-wal").exists()
    for name in FILES:
        shutil.copyfile(home / name, output / "home" / name)
    items = {name: [asdict(i) for i in d.items.values()] for name, d in fake.datasets.items()}
    write_json(output / "cognee.json", items)
    write_json(output / "answers.json", answers)


if __name__ == "__main__":
    assert Path(sys.modules["gateway"].__file__).is_relative_to(Path.cwd())
    output, clock = Path(sys.argv[1]), time.time_ns
    (output / "home").mkdir(parents=True)
    # An approval lapses after a day. Backdated, the fixture behaves the same today as next year.
    with patch("time.time_ns", lambda: clock() - TWO_DAYS_NS):
        make(output, Path.cwd() / "work" / "home")
