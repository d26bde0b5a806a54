import time

REVIEW = '[[rule]]\ndecision = "review"'


def hold(gateway):
    gateway.write_policy(REVIEW)
    return gateway.add("Ada owns the ledger.").result["approval_id"]


def test_an_approval_lets_the_request_through_once(g6, gateway):
    assert g6("approvals").stdout == "Nothing is held.\n"
    approval = hold(gateway)
    assert [a["id"] for a in g6("approvals", "--json").json["approvals"]] == [approval]
    assert "add in notes, 20 characters" in g6("approvals").stdout
    assert "approved until" in g6("approve", approval.upper()).stdout
    assert gateway.add("Ada owns the ledger.").code == "MEMORY_COGNEE_ADDED"
    spent = g6("approve", approval)
    assert (spent.exit_code, "was used" in spent.stderr) == (3, True)


def test_an_expired_approval_is_explained(g6, gateway):
    approval = hold(gateway)
    assert g6("approve", approval, G6_APPROVAL_SECONDS="0.001").exit_code == 0
    time.sleep(0.01)
    assert "has expired" in g6("approve", approval).stderr
    assert gateway.add("Ada owns the ledger.").code == "MEMORY_COGNEE_HELD"


def test_a_block_and_an_unknown_id_are_explained(g6, gateway):
    gateway.write_policy('[[rule]]\ndecision = "block"')
    blocked = g6("approve", gateway.add("Ada owns the ledger.")["request_id"])
    assert (blocked.exit_code, "blocked by rule 1" in blocked.stderr) == (4, True)
    unknown = g6("approve", "0123456789", "--json")
    assert (unknown.exit_code, "No held request" in unknown.json["reason"]) == (3, True)
