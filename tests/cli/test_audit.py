import sqlite3
from contextlib import closing

import pytest


def tamper(gateway, statement):
    with closing(sqlite3.connect(gateway.home / "gateway.db")) as db, db:
        db.execute(statement)


def test_filters_pick_entries(g6, gateway):
    gateway.write_policy('[[rule]]\ndataset = "b"\ndecision = "block"')
    gateway.add("Ada owns the ledger.", "a")
    gateway.add("Ada owns the ledger.", "b")

    def listed(*filters):
        return [entry["datasets"][0] for entry in g6("audit", "--json", *filters).json["entries"]]

    assert listed() == listed("--since", "1h", "--operation", "add") == ["b", "a"]
    assert listed("--decision", "block") == listed("--limit", 1) == listed("-d", "b") == ["b"]
    assert listed("--since", "2999-01-01") == listed("--client", "ci") == []
    assert g6("audit", "--since", "yesterday").exit_code == 2
    assert g6("audit").stdout.splitlines()[2].split()[2:7] == ["add", "-", "a", "allow", "added"]


@pytest.mark.parametrize(
    "statement", ["UPDATE audit SET record = 'x' WHERE id = 1", "DELETE FROM audit WHERE id = 2"]
)
def test_a_broken_chain_exits_non_zero(g6, gateway, statement):
    gateway.add("Ada owns the ledger.")
    assert g6("audit", "--verify", "--json").json == {"intact": True, "rows": 2, "problem": None}
    tamper(gateway, statement)
    result = g6("audit", "--verify")
    assert (result.exit_code, "broken" in result.stdout) == (1, True)
    assert "Traceback" not in g6("audit").output


def test_a_missing_key_or_home_never_verifies(g6, gateway, tmp_path):
    gateway.add("Ada owns the ledger.")
    (gateway.home / "audit.key").unlink()
    assert g6("audit", "--verify").exit_code == 1
    assert not (gateway.home / "audit.key").exists()
    assert g6("audit", "--verify", G6_HOME=str(tmp_path / "typo")).exit_code == 3
    assert not (tmp_path / "typo").exists()
