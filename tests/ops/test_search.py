import pytest

from gateway.launch_record import LaunchedModels, LaunchRecord

NOTE = "Ada maintains the billing service."


def search(gateway, **fields):
    return gateway.post("/v1/search", **{"query": "billing service"} | fields)


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("kind", ["CHUNKS", "CHUNKS_LEXICAL"])
def test_a_chunk_is_retrieved_and_cites_its_item_and_source(fake, gateway, kind, old):
    fake.old = old
    item_id = gateway.add(NOTE, source="team.md").result["item"]["id"]
    reply = search(gateway, search_type=kind)
    (hit,) = reply.result["hits"]
    chunk_id = fake.dataset("notes").items[item_id].chunk_id
    assert hit["cites"] == {"chunk_id": chunk_id, "chunk_index": 0, "item_id": item_id}
    assert (hit["source"], hit["dataset"], hit["provenance"]) == ("team.md", "notes", "retrieved")
    assert (hit["distance"] is None) == (old or kind == "CHUNKS_LEXICAL")
    assert "not proven" in reply["reason"]
    assert "owner@example.com" not in reply.text


def test_a_summary_is_model_generated(fake, gateway):
    fake.dataset("notes").put(NOTE)
    assert search(gateway, search_type="SUMMARIES")["provenance"] == ["model_generated"]


def test_a_summary_that_the_bundled_rules_wrote_is_not(fake, gateway):
    fake.dataset("notes").put(NOTE)
    models = LaunchedModels(
        extraction="", embeddings="", bundled_extractor=True, writes_answers=False
    )
    record = LaunchRecord(cognee_url=fake.url, models=models)
    (gateway.home / "launch.json").write_text(record.model_dump_json())
    reply = search(gateway, search_type="SUMMARIES")
    assert reply["provenance"] == [reply.result["hits"][0]["provenance"]] == ["pattern_extracted"]


@pytest.mark.parametrize(("old", "sent"), [(True, "TRIPLET"), (False, "GRAPH")])
def test_the_deprecated_completion_is_sent_only_to_a_cognee_that_has_it(fake, gateway, old, sent):
    fake.old = old
    fake.dataset("notes").put(NOTE)
    assert search(gateway, search_type="TRIPLET_COMPLETION", dry_run=False).result["hits"]
    assert fake.calls("search")[-1].json["search_type"] == f"{sent}_COMPLETION"


def test_a_conflict_that_cannot_be_read_is_not_passed_over(fake, gateway):
    dataset = fake.dataset("notes")
    hit = {"id": "chunk", "text": NOTE, "document_id": "item", "conflicts": ["It has moved."]}
    fake.fail("search", (200, [{"dataset_id": dataset.id, "search_result": [hit]}]))
    assert search(gateway).warns("failed to say which")
    dataset.graph = {"nodes": [{"id": "c", "label": "c", "type": "FactConflict"}], "edges": []}
    assert gateway.post("/v1/graph", dataset="notes").warns("failed to say which")


@pytest.mark.parametrize(
    "kind",
    ["CYPHER", "NATURAL_LANGUAGE", "FEELING_LUCKY", "AGENTIC_COMPLETION", "NEW_COMPLETION", ""],
)
def test_a_type_off_the_allow_list_is_refused(fake, gateway, kind):
    assert search(gateway, search_type=kind, dry_run=False).code == "GATEWAY_SEARCH_TYPE"
    assert fake.seen == []


def test_a_blank_query_and_a_top_k_out_of_range_are_refused(gateway):
    assert search(gateway, query=" ").code == "MEMORY_NO_QUERY"
    assert "100" in search(gateway, top_k=101)["reason"]


def test_a_completion_is_a_dry_run_by_default_and_each_has_its_own_session(fake, gateway):
    fake.dataset("notes").put(NOTE)
    assert search(gateway, search_type="RAG_COMPLETION").result["gate_would"] == "allow"
    assert fake.calls("search") == []
    replies = [search(gateway, search_type="RAG_COMPLETION", dry_run=False) for _ in range(2)]
    assert replies[0].result["hits"][0]["provenance"] == "model_generated"
    assert len({seen.json["session_id"] for seen in fake.calls("search")[-2:]}) == 2


def test_a_dry_run_names_a_dataset_that_was_given_by_id(fake, gateway):
    reply = search(gateway, search_type="RAG_COMPLETION", dataset_id=fake.dataset("notes").id)
    assert reply.result["would"]["dataset"] == "notes"


def test_an_old_server_draws_a_warning_about_shared_history(fake, gateway):
    fake.old = True
    fake.dataset("notes").put(NOTE)
    assert search(gateway, search_type="RAG_COMPLETION", dry_run=False).warns("too old")


def test_an_unbuilt_dataset_gives_no_hits_and_a_warning(fake, gateway):
    fake.dataset("notes")
    reply = search(gateway, dataset="notes")
    assert (reply.code, reply.result["hits"]) == ("OK", [])
    assert reply.warns("nothing built")
    assert "does not prove" in reply["reason"]


@pytest.mark.parametrize("old", [False, True])
def test_an_unbuilt_dataset_does_not_hide_the_others_hits(fake, gateway, old):
    fake.old = old
    fake.dataset("empty")
    fake.dataset("notes").put(NOTE)
    reply = search(gateway)
    assert [hit["text"] for hit in reply.result["hits"]] == [NOTE]
    assert reply.warns("nothing built")


def test_hits_of_several_datasets_are_merged_nearest_first(fake, gateway):
    fake.dataset("far").put("The billing run.")
    fake.dataset("near").put(NOTE)
    assert [hit["dataset"] for hit in search(gateway, top_k=1).result["hits"]] == ["near"]


@pytest.mark.parametrize("kind", ["CHUNKS", "CHUNKS_LEXICAL", "SUMMARIES"])
def test_with_isolation_off_another_datasets_hits_are_dropped(fake, gateway, kind):
    fake.isolation = False
    fake.dataset("theirs").put(NOTE)
    fake.dataset("ours").put("Our billing note.")
    reply = search(gateway, dataset="ours", search_type=kind, top_k=1)
    assert [hit["text"] for hit in reply.result["hits"]] == ["Our billing note."]
    assert reply.warns("isolation is off")


def test_with_isolation_off_an_answer_is_not_passed_off_as_one_datasets(fake, gateway):
    fake.isolation = False
    fake.dataset("theirs").put(NOTE)
    fake.dataset("ours")
    reply = search(gateway, dataset="ours", search_type="RAG_COMPLETION", dry_run=False)
    assert reply.result["hits"][0]["dataset"] is None
    assert reply.warns("may draw on any")


def test_with_isolation_off_a_rule_about_any_dataset_holds_an_answer(fake, gateway):
    fake.isolation = False
    fake.dataset("hr").put(NOTE)
    fake.dataset("ours")
    gateway.write_policy('[[rule]]\ndataset = "hr"\ndecision = "block"\n')
    reply = search(gateway, dataset="ours", search_type="RAG_COMPLETION", dry_run=False)
    assert reply.code == "MEMORY_COGNEE_HELD"


@pytest.mark.parametrize(
    ("query", "wordless"),
    [("备用钥匙在哪里", "2 of 2"), ("Where is the KEY?", "1 of 2"), ("key 会议在三楼", None)],
)
def test_lexical_hits_that_share_no_word_point_to_ask(gateway, fake, query, wordless):
    fake.dataset("notes").put("The spare key is here. 备用钥匙放在前台。")
    fake.dataset("notes").put("It is the plan. 会议在三楼。")
    reply = gateway.post("/v1/search", query=query, search_type="chunks_lexical")
    assert reply.warns(f"{wordless}. ") == reply.warns("`ask`") == bool(wordless)
    assert not gateway.post("/v1/search", query=query).warns("`ask`")
