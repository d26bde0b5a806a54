from gateway.gate.keys import add_key

ENTITY = {"name": "Ada", "entity_type": "person"}


def test_each_reason_for_showing_only_the_gateways_part_is_given(fake, start_gateway, tools):
    def why(gateway):
        reply = gateway.get("/v1/graph/stats")
        assert reply.warns("only the gateway's part")
        return reply.evidence("graph_scope")["why"]

    assert why(tools) == "no_cognee"
    assert why(start_gateway(fake, token=False)) == "no_token"
    assert why(start_gateway(fake)) == "no_dataset"


def test_a_failing_cognee_refuses_a_read_but_stops_no_local_write(gateway, fake):
    fake.dataset("main").put("Ada owns the queue.")
    fake.fail("graph", (500, {"error": "No."}), times=2)
    assert gateway.get("/v1/graph/stats").code == "OUTSIDE_SERVICE_STATUS"
    written = gateway.post("/v1/graph/entities", **ENTITY)
    assert written["applied"] == "yes" and written.warns("only the gateway's part")


def test_a_dataset_by_id_is_the_dataset_by_name(gateway, fake):
    gateway.post("/v1/graph/entities", dataset_id=fake.dataset("notes").id, **ENTITY)
    assert gateway.get("/v1/graph/stats", dataset="notes").result["total_nodes"] == 1


def test_a_users_graph_is_apart_from_every_dataset(tools):
    assert tools.call("entities", user="main", **ENTITY)["warnings"] == []
    assert (tools.counts(user="main"), tools.counts()) == ((1, 0), (0, 0))
    assert tools.call("entities", user="ada", dataset="main", **ENTITY).status == 422
    assert tools.get("/v1/graph/export", dataset="g6-memories").status == 403


def test_a_scoped_key_reaches_and_is_told_of_nothing_else(tools):
    tools.call("entities", dataset="secret", name="Project Nightjar", entity_type="project")
    with tools.services.database.transaction() as db:
        key = add_key(db, "team", datasets=["team"], users=["ada"])
    tools.http.headers["Authorization"] = f"Bearer {key}"
    for elsewhere in ({}, {"dataset": "secret"}, {"user": "bob"}):
        assert tools.call("query", query="Nightjar", **elsewhere).status == 403
        assert tools.call("entities", **ENTITY, **elsewhere).status == 403
        assert tools.get("/v1/graph/export", **elsewhere).status == 403
    assert tools.call("query", query="Nightjar", dataset="team").result["suggestions"] == []
    assert tools.call("entities", user="ada", **ENTITY).status == 200


def test_the_gate_can_hold_every_local_write(tools):
    tools.write_policy('[[rule]]\ndataset = ["main", "g6-memories"]\ndecision = "block"')
    held = [
        tools.call("entities", **ENTITY),
        tools.call("entities", user="ada", **ENTITY),
        tools.link("Ada", "owns", "queue"),
        tools.call("extract", content="Ada owns Redis."),
        tools.call("import", entities=[ENTITY]),
        tools.call("forget", name="Ada", reason="Old.", dry_run=False),
    ]
    assert {reply.code for reply in held} == {"MEMORY_COGNEE_HELD"}
    assert tools.counts() == tools.counts(user="ada") == (0, 0)


def reads(gateway, headers=None):
    ends = {"link_from": "Ada", "link_to": "queue"}
    claim = {"from": "Ada", "relation": "owns", "to": "queue"}
    return [
        gateway.post("/v1/graph/query", headers, query="Ada"),
        gateway.post("/v1/graph/visualize", headers),
        gateway.post("/v1/check", headers, **claim),
        gateway.get("/v1/graph/stats", headers),
        gateway.get("/v1/graph/export", headers),
        gateway.post("/v1/graph/chain", headers, **ends),
        gateway.post("/v1/graph", headers, **ends),
    ]


def test_with_no_dataset_and_no_main_a_read_names_the_others_and_keeps_its_code(gateway, fake):
    statuses = [reply.status for reply in reads(gateway)]
    fake.dataset("payroll").put("Ada owns the queue.")
    fake.dataset("g6-memories")
    gateway.post("/v1/graph/entities", dataset="local", **ENTITY)
    gateway.post("/v1/graph/entities", user="bob", **ENTITY)

    replies = reads(gateway)

    assert [reply.status for reply in replies] == statuses == [200] * 5 + [404, 422]
    for reply in replies:
        assert reply.evidence("datasets")["names"] == ["local", "payroll"]
        assert reply["reason"].startswith("No dataset was given")
        assert reply["trust"] == "untrusted"
        assert "payroll" not in reply["reason"] + "".join(reply["warnings"])
    assert replies[-1].result["datasets"] == ["local", "payroll"]


def test_a_scoped_key_is_offered_only_its_own_datasets(gateway, fake):
    for name in ("main", "payroll", "team-a"):
        fake.dataset(name).put("Ada owns the queue.")
    for reply in reads(gateway, gateway.add_key("team", datasets=["team-*"])):
        assert reply.result["datasets"] == ["team-a"]
        assert "payroll" not in reply.text


def test_no_datasets_are_named_if_there_is_a_main_or_one_was_given(gateway, fake):
    fake.dataset("payroll").put("Ada owns the queue.")
    replies = [gateway.get("/v1/graph/stats", dataset="other")]
    fake.dataset("main")
    gateway.services.directory.drop()
    replies += [gateway.get("/v1/graph/stats", fresh=True), gateway.get("/v1/graph/export")]
    assert not any("payroll" in reply.text for reply in replies)
