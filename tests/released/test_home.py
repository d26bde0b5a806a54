"""A home that the released commit made opens whole with today's code.

scripts/make_released_home made the fixture. Cognee's own folders are not in it: the fake Cognee is
given the items that it held then. Each test works on a copy. If one fails, fix the code or add a
migration, since people have homes like this one.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from gateway.local.credentials import load_credentials
from tests.support import talk
from tests.support.gateway import eventually
from tests.support.jobs import stored, submit

FIXTURE = Path(__file__).parent / "fixture"
SECONDS = 30
TEAM = "Ada Lovelace maintains the billing service."
OWNERS = "Grace Hopper owns the search service."
PAYROLL = "Alan Turing owns the payroll service."


def load(name):
    return json.loads((FIXTURE / name).read_bytes())


ANSWERS, EXPORT = load("answers.json"), load("export.json")
QUEUED, HELD = ANSWERS["open_jobs"]["queued"], ANSWERS["open_jobs"]["held"]
TURNS, MEMORIES = ANSWERS["conversation"]["interactions"], ANSWERS["conversation"]["memories"]


def assert_kept(released, today):
    """Today's answer may have more fields, and may word a `reason` in another way."""
    if isinstance(released, dict):
        for name, value in released.items():
            assert name in today
            if name != "reason":
                assert_kept(value, today[name])
    elif isinstance(released, list):
        for pair in zip(released, today, strict=True):
            assert_kept(*pair)
    else:
        assert today == released


def bearer(name):
    return {"Authorization": f"Bearer g6k_{name}"}


def job(gateway, job_id):
    return gateway.get(f"/v1/jobs/{job_id}").result["job"]


def replace_in(path, old, new):
    path.write_text(path.read_text().replace(json.dumps(old), json.dumps(str(new))))


@pytest.fixture
def home(tmp_path, fake):
    home = shutil.copytree(FIXTURE / "home", tmp_path / "home")
    replace_in(home / "launch.json", "http://127.0.0.1:8000", fake.url)
    replace_in(home / "sources.json", "/sample/notes", tmp_path.resolve() / "notes")
    for dataset, items in load("cognee.json").items():
        for item in items:
            fake.dataset(dataset).put(**item)
    return home


@pytest.fixture
def start(fake, start_gateway):
    def start_as_owner(**options):
        gateway = start_gateway(fake, **options)
        gateway.http.headers.update(bearer("owner"))
        return gateway

    return start_as_owner


@pytest.fixture
def gateway(start):
    """The gateway, once it has sent the job that was left queued."""
    gateway = start()
    gateway.finished(QUEUED, SECONDS)
    return gateway


def test_the_fixture_has_the_released_schema(home):
    with closing(sqlite3.connect(home / "gateway.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (4,)


def test_declared_and_extracted_facts_are_all_there(gateway):
    assert_kept(EXPORT, gateway.get("/v1/graph/export", dataset="notes").result)


def test_a_chain_crosses_the_added_the_declared_and_the_extracted(gateway):
    ends = {"link_from": "Ada Lovelace", "link_to": "Zürich"}
    chain = gateway.post("/v1/graph/chain", dataset="notes", **ends).result["chain"]
    assert [step["relation"] for step in chain] == ["maintains", "depends_on", "runs_in"]
    assert_kept({"quote": TEAM, "source": "notes/team.md"}, chain[0]["grounding"])
    assert_kept({"quote": EXPORT["texts"][0]["text"], "source": "wiki"}, chain[2]["grounding"])


def test_the_export_can_be_imported(gateway):
    assert gateway.post("/v1/graph/import", dataset="copy", **EXPORT).code == "OK"
    assert_kept(EXPORT, gateway.get("/v1/graph/export", dataset="copy").result)


def test_the_added_item_keeps_its_source_and_is_forgotten_by_it(gateway, fake):
    (item,) = ANSWERS["items"]
    found = gateway.get(f"/v1/items/{item['id']}", dataset="notes").result["item"]
    assert_kept(item | {"text": TEAM}, found)
    fields = {"source": "notes/team.md", "reason": "Stale.", "dry_run": False}
    gateway.post("/v1/forget", dataset="notes", **fields)
    assert stored(fake) == [OWNERS]


def test_another_folder_does_not_take_the_name_of_the_added_one(gateway, tmp_path, monkeypatch):
    other = tmp_path / "archive" / "notes"
    other.mkdir(parents=True)
    (tmp_path / "notes").mkdir()
    (other / "team.md").write_text("Charles Babbage maintains the billing service.")
    environment = gateway.environment | {"G6_CLIENT_KEY": "g6k_owner"}
    monkeypatch.setattr(type(gateway), "environment", environment)
    added = gateway.command("add", other, "--dataset", "notes", "--send")
    assert added.returncode == 0, added.stderr
    items = gateway.get("/v1/datasets", dataset="notes").result["items"]
    sources = sorted(source for item in items for source in item["sources"])
    assert sources == ["archive/notes/team.md", "notes/team.md", "owners.md"]


def test_prune_knows_which_sources_came_from_the_added_folder(gateway, tmp_path, monkeypatch):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "people.md").write_text("Ada Lovelace maintains the billing service.")
    environment = gateway.environment | {"G6_CLIENT_KEY": "g6k_owner"}
    monkeypatch.setattr(type(gateway), "environment", environment)
    pruned = gateway.command("add", tmp_path / "notes", "--dataset", "notes", "--prune", "--send")
    assert "was notes/team.md" in pruned.stdout, pruned.stderr
    items = gateway.get("/v1/datasets", dataset="notes").result["items"]
    assert sorted(s for item in items for s in item["sources"]) == ["notes/people.md", "owners.md"]


def test_the_finished_job_keeps_its_outcome(gateway):
    assert_kept(ANSWERS["finished_job"], job(gateway, ANSWERS["finished_job"]["id"]))


def test_the_queued_job_is_sent_and_keeps_its_idempotency_key(gateway, fake):
    assert job(gateway, QUEUED)["state"] == "done"
    assert stored(fake) == [TEAM, OWNERS]
    again = submit(gateway, [{"text": OWNERS, "source": "owners.md"}], idempotency_key="import-1")
    assert again.result["job"]["id"] == QUEUED


def approve_the_held_job(gateway, fake, approval_id):
    assert job(gateway, HELD)["state"] == "queued"
    assert "hr-files" not in fake.datasets
    approved = gateway.command("approve", approval_id)
    assert approved.returncode == 0, approved.stderr
    assert gateway.finished(HELD, SECONDS)["state"] == "done"
    assert [item.text for item in fake.dataset("hr-files").items.values()] == [PAYROLL]


def test_the_held_job_waits_for_the_approval_that_it_asked_for(home, start, fake):
    # The fixture's approval has lapsed, so this copy's is given more time.
    with closing(sqlite3.connect(home / "gateway.db")) as db, db:
        db.execute("UPDATE approvals SET expires_at = expires_at * 2")
    gateway = start()
    gateway.finished(QUEUED, SECONDS)
    approval_id = ANSWERS["audit"][0]["approval_id"]
    assert approval_id in job(gateway, HELD)["waiting"]
    approve_the_held_job(gateway, fake, approval_id)


def test_the_held_job_asks_again_once_its_approval_has_lapsed(gateway, fake):
    def asked_again():
        newest = gateway.get("/v1/audit", decision="review").result["entries"][0]
        return newest["id"] > ANSWERS["audit"][0]["id"] and newest["approval_id"]

    approve_the_held_job(gateway, fake, eventually(asked_again, SECONDS))


def test_the_rules_still_decide(gateway):
    assert gateway.add(PAYROLL, dataset="hr-other").result["decision"] == "review"
    assert gateway.add("The key is g6k_" + "a1" * 22).result["decision"] == "block"


def test_the_conversation_is_all_there_and_keeps_its_idempotency_key(gateway):
    fields = {"topics": ["billing"], "idempotency_key": "turn-1"}
    assert talk.turn(gateway, TURNS[0]["input"], TURNS[0]["output"], **fields) == TURNS[0]["id"]
    exported = gateway.get("/v1/conversations/export", user="ada").result
    assert_kept(ANSWERS["conversation"], exported)
    profile = talk.think(gateway, "Hello.").result["context"]["user_profile"]
    assert profile["total_interactions"] == len(TURNS)
    assert_kept([{"topic": "billing", "count": 1}], profile["top_topics"])


def test_recall_finds_turns_and_memories_by_their_stored_words(start):
    gateway = start(token=False)  # so that Cognee cannot help
    for said, turn in [("migrating", 0), ("invoice", 0), ("Who ran?", 1)]:
        assert talk.recalled(talk.think(gateway, said))[:1] == [TURNS[turn]["id"]], said
    for said, memory in [("Which tea?", 0), ("What did I buy?", 1), ("bicycle", 1)]:
        found = talk.recalled(talk.think(gateway, said), "relevant_memories")
        assert found[:1] == [MEMORIES[memory]["id"]], said


def test_recall_matches_cognees_hits_to_the_memories(gateway):
    found = talk.think(gateway, "green tea").result["context"]["relevant_memories"][0]
    assert found["id"] == MEMORIES[0]["id"]
    assert found["distance"] is not None


def test_forgetting_a_turn_and_a_memory_leaves_none_of_their_words(gateway, fake):
    words = [b"marathon", b"bicycl"]
    assert all(word in talk.on_disk(gateway.home) for word in words)
    talk.forget(gateway, interaction_id=TURNS[1]["id"])
    talk.forget(gateway, memory_id=MEMORIES[1]["id"])
    assert [word for word in words if word in talk.on_disk(gateway.home)] == []
    (left,) = fake.dataset(talk.MEMORIES).items.values()
    assert "green tea" in left.text


def test_keys_keep_their_scopes(gateway):
    reader = bearer("reader")
    assert gateway.get("/v1/graph/stats", reader, dataset="notes").status == 200
    assert gateway.get("/v1/memories", reader, user="ada").status == 200
    assert gateway.get("/v1/graph/stats", reader, dataset="hr-files").status == 403
    assert gateway.get("/v1/memories", reader, user="bob").status == 403
    assert gateway.add(OWNERS, headers=reader).status == 403
    assert gateway.get("/v1/datasets", bearer("revoked")).status == 401
    del gateway.http.headers["Authorization"]
    assert gateway.get("/v1/datasets").status == 401


def test_the_audit_log_keeps_its_entries_and_verifies_with_new_ones(gateway):
    released = ANSWERS["audit"]
    gateway.post("/v1/graph/entities", dataset="notes", name="Dublin", entity_type="place")
    entries = gateway.get("/v1/audit").result["entries"]
    assert len(entries) > len(released)
    # The two open jobs may have had another outcome since.
    for old, new in zip(released, entries[-len(released) :], strict=True):
        still_open = old["outcome"] in ("G6_ACCEPTED", "G6_E_MEMORY_COGNEE_HELD")
        moved = {"outcome", "applied"} if still_open else set()
        assert_kept({name: old[name] for name in old.keys() - moved}, new)
    verified = gateway.command("audit", "--verify")
    assert verified.returncode == 0, verified.stdout + verified.stderr


def test_status_names_the_launched_models(gateway):
    assert_kept(load("home/launch.json")["models"], gateway.get("/v1/status").result["models"])


def test_the_launcher_reads_its_secrets(home):
    """Only `up` reads them, and it needs a real Cognee, so this calls its loader."""
    assert_kept(load("home/secrets.json"), load_credentials(home / "secrets.json").model_dump())


def test_links_and_jobs_stay_with_our_dataset_when_a_shared_one_has_its_name(start, fake):
    theirs = fake.share("notes", "write")
    gateway = start()
    assert (gateway.finished(QUEUED, SECONDS)["state"], theirs.items) == ("done", {})
    assert_kept(EXPORT, gateway.get("/v1/graph/export", dataset="notes").result)
    assert gateway.get("/v1/graph/export", dataset_id=theirs.id).result["relationships"] == []


def test_links_and_jobs_that_were_a_shared_datasets_stay_with_it(start, fake):
    del fake.datasets["notes"]
    theirs = fake.share("notes", "write")
    gateway = start()
    assert gateway.finished(QUEUED, SECONDS)["state"] == "done"
    assert ([item.text for item in theirs.items.values()], "notes" in fake.datasets) == (
        [OWNERS],
        False,
    )
    again = submit(gateway, [{"text": OWNERS, "source": "owners.md"}], idempotency_key="import-1")
    assert again.result["job"]["id"] == QUEUED
    fake.dataset("notes")
    assert_kept(EXPORT, gateway.get("/v1/graph/export", dataset_id=theirs.id).result)


def test_a_name_means_its_shared_dataset_from_the_first_request(start, fake, monkeypatch):
    monkeypatch.setattr("gateway.ingest.worker.Worker.start", lambda _: None)
    del fake.datasets["notes"]
    theirs = fake.share("notes", "write", "delete")
    gateway = start()
    gateway.write_policy('[[rule]]\noperation = "datasets_forget"\ndecision = "allow"\n')
    gateway.post("/v1/datasets/forget", dataset="notes", reason="Old.", dry_run=False)
    assert theirs.key not in fake.datasets
    left = gateway.get("/v1/graph/export", dataset=f"notes (shared {theirs.id})")
    assert left.result["relationships"] == []
