import os
import sqlite3
from contextlib import closing

import pytest

from gateway.store.database import Database
from tests.support.gateway import Gateway, free_port, write_key_file


@pytest.fixture
def doctor(command_for, home, fake):
    """With no gateway running."""
    write_key_file(home, fake.token)
    fake.dataset("notes")
    absent = Gateway(home, fake.url, free_port())

    def run(**variables):
        result = command_for(absent)("doctor", "--json", **variables)
        checks = result.json["checks"]
        assert all(c["fix"] for c in checks if c["state"] in ("failed", "warning"))
        assert result.exit_code == any(c["state"] == "failed" for c in checks)
        assert fake.token not in result.output
        return {
            c["check"]: f"{c['state']}: {c['detail']}"
            for c in checks
            if c["state"] != "ok" and c["check"] != "gateway"
        }

    with absent.http:
        yield run


def test_a_sound_setup_passes_and_nothing_changes(doctor, home, fake, tmp_path):
    Database(home / "gateway.db").close()
    before = {path: path.read_bytes() for path in home.iterdir()}
    assert doctor() == {}
    assert {path: path.read_bytes() for path in home.iterdir()} == before
    assert not fake.calls("add", "cognify", "delete")
    assert set(doctor(G6_HOME=str(tmp_path / "new"))) == {"key file", "token", "isolation"}
    assert not (tmp_path / "new").exists()


def test_a_running_gateway_and_its_key_are_checked(g6, gateway):
    gateway.add("Ada owns the ledger.")
    assert {line.split()[0] for line in g6("doctor").stdout.splitlines()} == {"ok"}
    g6("keys", "add", "ci")
    assert "fix: Set G6_CLIENT_KEY" in g6("doctor").stdout


def test_a_bad_address_is_not_contacted(doctor, fake):
    found = doctor(G6_COGNEE_URL=fake.url.replace("//", "//user:hunter2@"))
    assert found["address"].startswith("failed")
    assert found["token"].startswith("skipped")
    assert "hunter2" not in str(found)
    assert fake.seen == []


def test_an_absent_or_foreign_server_fails_and_gets_no_token(doctor, fake):
    assert "Nothing answers" in doctor(G6_COGNEE_URL=f"http://127.0.0.1:{free_port()}")["Cognee"]
    fake.fail("health", (200, {"hello": "world"}))
    assert doctor()["Cognee"].startswith("failed")
    assert [seen.headers["X-Api-Key"] for seen in fake.seen] == [None]


def test_a_refused_token_and_a_readable_key_file_are_named(doctor, home):
    write_key_file(home, "stale-token")
    (home / ".env").chmod(0o644)
    found = doctor()
    assert found["token"] == "failed: Cognee refuses it."
    assert found["key file"] == "warning: Other users can read it."


def test_an_old_open_cognee_gives_warnings(doctor, fake):
    fake.old, fake.sign_in, fake.isolation = True, False, False
    warned = {check for check, said in doctor().items() if said.startswith("warning")}
    assert warned == {"Cognee", "sign-in", "isolation"}


def test_a_broken_policy_names_its_line(doctor, home):
    (home / "gate.toml").write_text('[[rule]]\ndecision = "alow"')
    assert "line 2" in doctor()["policy"]


def test_a_newer_or_damaged_database_fails(doctor, home):
    with closing(sqlite3.connect(home / "gateway.db")) as db:
        db.execute("PRAGMA user_version = 999")
    assert "newer release" in doctor()["database"]
    (home / "gateway.db").write_text("not a database" * 100)
    assert "is damaged" in doctor()["database"]


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE job_texts",
        # An index that disagrees with its table, in a file whose pages are all well formed.
        "CREATE TABLE t (a, b); CREATE INDEX i ON t (a); INSERT INTO t VALUES (1, 2);"
        "PRAGMA writable_schema = ON;"
        "UPDATE sqlite_schema SET sql = 'CREATE INDEX i ON t (b)' WHERE name = 'i'",
    ],
)
def test_damage_that_leaves_the_file_readable_is_found(doctor, home, damage):
    Database(home / "gateway.db").close()
    with closing(sqlite3.connect(home / "gateway.db")) as db:
        db.executescript(damage)
    assert "is damaged" in doctor()["database"]


@pytest.mark.parametrize(
    ("megabytes", "files", "said"),
    [
        (0, 10**6, "failed: The disk is full"),
        (100, 10**6, "warning: Only 100 MB"),
        (10**5, 0, "no more files"),
    ],
)
def test_a_full_or_nearly_full_disk_is_reported(doctor, monkeypatch, megabytes, files, said):
    blocks, inodes = (10**6, megabytes, megabytes), (10**7, files, files)
    disk = os.statvfs_result((10**6, 10**6, *blocks, *inodes, 0, 255))
    monkeypatch.setattr(os, "statvfs", lambda _: disk)
    assert said in doctor()["disk"]
