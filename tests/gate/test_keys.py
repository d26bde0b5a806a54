import pytest

from gateway.ops.catalog import OPERATIONS
from tests.support.gateway import Reply

NOTE = "Ada owns the ledger."


def test_once_a_key_exists_every_route_needs_one(fake, lone_gateway):
    lone_gateway.add_key("agent")
    for operation in OPERATIONS.values():
        method, path = operation.method, operation.path
        for headers in ({}, {"Authorization": "Bearer g6k_wrong"}):
            reply = Reply(lone_gateway.http.request(method, path, headers=headers))
            assert (reply.status, reply.code) == (401, "GATEWAY_UNAUTHORIZED"), path
    assert lone_gateway.get("/healthz").code == "OK"


def test_a_key_is_stored_hashed_and_revoking_the_last_leaves_the_gateway_locked(gateway):
    key = gateway.add_key("agent")
    assert gateway.get("/v1/datasets", key).code == "OK"
    secret = key["Authorization"].split()[1].encode()
    assert not any(secret in path.read_bytes() for path in gateway.home.glob("gateway.db*"))
    assert gateway.command("keys", "revoke", "agent").returncode == 0
    assert gateway.get("/v1/datasets", key).status == gateway.get("/v1/datasets").status == 401


def test_a_read_only_key_can_change_nothing(fake, gateway):
    key = gateway.add_key("reader", read_only=True)
    for operation in OPERATIONS.values():
        if operation.effect != "read":
            reply = gateway.post(operation.path.format(id="any"), key, **operation.example)
            assert reply.code == "GATEWAY_FORBIDDEN", operation.id
    assert gateway.post("/v1/search", key, query="ledger").code == "OK"


@pytest.fixture
def team_key(gateway):
    gateway.add(NOTE, "team-a")
    gateway.add("The secret pay scale.", "tea-secret")
    return gateway.add_key("team", datasets=["team-*"])


def test_scope_holds_by_name_and_by_id(fake, gateway, team_key):
    secret = fake.dataset("tea-secret")
    item_id = next(iter(secret.items))
    for given, status in (({"dataset": secret.name}, 403), ({"dataset_id": secret.id}, 404)):
        replies = [
            gateway.get("/v1/datasets", team_key, **given),
            gateway.get(f"/v1/items/{item_id}", team_key, **given),
            gateway.get("/v1/audit", team_key, **given),
            gateway.post("/v1/search", team_key, query="pay", **given),
            gateway.post("/v1/graph", team_key, **given),
            gateway.post("/v1/add", team_key, text=NOTE, dry_run=False, **given),
            gateway.post("/v1/forget", team_key, item_id=item_id, reason="No.", **given),
        ]
        assert {reply.status for reply in replies} == {status}


@pytest.mark.parametrize("isolation", [True, False])
def test_scope_holds_where_no_dataset_is_named(fake, gateway, team_key, isolation):
    fake.isolation = isolation
    job = gateway.add(NOTE, "tea-secret", wait=False, headers=gateway.add_key("all")).result["job"]
    replies = [
        gateway.get("/v1/datasets", team_key),
        gateway.get("/v1/datasets", team_key, dataset="team-secret"),
        gateway.post("/v1/search", team_key, query="secret pay"),
        gateway.get("/v1/jobs", team_key),
        gateway.get("/v1/audit", team_key),
        gateway.get(f"/v1/jobs/{job['id']}", team_key),
        gateway.post(f"/v1/jobs/{job['id']}/cancel", team_key),
    ]
    assert [reply.status for reply in replies] == [200, 404, 200, 200, 200, 404, 404]
    assert not any("secret" in reply.text for reply in replies)


def test_a_scoped_key_gets_no_answer_from_a_graph_that_datasets_share(fake, gateway, team_key):
    asked = {"query": "Pay?", "search_type": "RAG_COMPLETION", "dry_run": False}
    assert gateway.post("/v1/search", team_key, **asked).code == "OK"
    fake.isolation = False
    assert gateway.post("/v1/search", team_key, **asked).code == "GATEWAY_FORBIDDEN"


def test_isolation_seen_earlier_does_not_count_once_its_probe_fails(fake, gateway, team_key):
    asked = {"query": "Pay?", "search_type": "RAG_COMPLETION", "dry_run": False}
    assert gateway.post("/v1/search", team_key, **asked).code == "OK"
    fake.isolation = False
    fake.fail("search", (500, {"detail": "No."}))
    assert gateway.post("/v1/search", team_key, **asked).code == "GATEWAY_FORBIDDEN"
