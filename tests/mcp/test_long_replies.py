import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from gateway.envelope import Envelope
from gateway.ops.catalog import OPERATIONS
from tests.support.mcp import EVERYTHING, joined, use

LIMIT = 40_000
LONG_TEXT = "".join(f'第{n}行 is "line" {n}.\n' for n in range(6000))


@pytest.fixture
def host(fake, start_gateway):
    return start_gateway(fake, mcp_sensitive=EVERYTHING)


@pytest.fixture
def item(fake):
    return {"id": fake.dataset("notes").put(LONG_TEXT).id, "dataset": "notes"}


@pytest.fixture
def racks(host, fake):
    fake.dataset("main").put("Ada owns the queue.")
    names = [f"rack {n} of the hall by the river, {'far ' * 30}away" for n in range(300)]
    links = [
        {"from_entity": names[n // step], "relationship": "owns", "to_entity": names[n]}
        | {"source": f"{'racks/' * 30}{n}.md"}
        for n in range(1, 300)
        for step in (20, 3)
    ]
    assert host.post("/v1/graph/import", relationships=links).status == 200
    return names


def all_parts(host, tool, **arguments):
    """It does as each warning says."""
    parts = [use(host, tool, **arguments)]
    while advice := re.search(
        r'call `(\w+)` again with `cursor`: "(.+?)"', str(parts[-1]["warnings"])
    ):
        assert parts[-1].result["truncated"] is True
        parts.append(use(host, advice[1], **arguments, cursor=advice[2]))
    for part in parts:
        assert len(part.text) <= LIMIT
        Envelope[OPERATIONS[tool].result].model_validate(part)
    assert len(parts) == parts[0].evidence["reply_cut"]["parts"] > 1
    return parts


def result_of(parts):
    whole = parts[0]
    for before, part in pairwise(parts):
        paths = before.evidence["reply_cut"]["unfinished"]
        whole = joined(whole, part, [tuple(path.split(".")) for path in paths])
    return whole["result"]


def test_a_long_text_comes_in_parts_and_is_fetched_once(host, fake, item):
    parts = all_parts(host, "items_get", **item)
    assert "".join(part.result["item"]["text"] for part in parts) == LONG_TEXT
    assert {part["trust"] for part in parts} == {"untrusted"}
    assert len(fake.calls("raw")) == 1


def test_a_hit_that_is_longer_than_a_part_is_split_inside(host, fake, item):
    fake.dataset("notes").put("Short.")
    hits = result_of(all_parts(host, "search", query="line"))["hits"]
    assert hits == host.post("/v1/search", query="line").result["hits"]


@pytest.mark.parametrize(
    ("tool", "entities", "links"),
    [("graph", "nodes", "edges"), ("graph_query", "entities", "relationships")],
)
def test_no_part_of_a_graph_has_a_link_before_its_ends(host, racks, tool, entities, links):
    arguments = {"dataset": "main"} | ({"query": racks[0]} if tool == "graph_query" else {})
    parts, known = all_parts(host, tool, **arguments), set()
    for part in parts:
        known |= {entity["id"] for entity in part.result[entities]}
        assert all({link["from_id"], link["to_id"]} <= known for link in part.result[links])
    whole, routed = result_of(parts), host.post(OPERATIONS[tool].path, **arguments).result
    assert parts[0].result[links]
    assert whole[entities] == routed[entities]
    assert sorted(whole[links], key=str) == sorted(routed[links], key=str)


def test_counts_and_the_audit_log_come_in_parts(host, racks):
    sources = result_of(all_parts(host, "graph_stats"))["sources"]
    assert sources == host.get("/v1/graph/stats").result["sources"]
    for _ in range(40):
        host.post("/v1/datasets/forget", dataset="main", reason="x" * 1000, dry_run=False)
    assert result_of(all_parts(host, "audit"))["entries"] == host.get("/v1/audit").result["entries"]


def test_a_users_history_comes_in_parts(host):
    for n in range(3):
        host.post("/v1/respond", user="ada", input=f"Question {n}", output="word " * 5000)
    history = result_of(all_parts(host, "conversations_export", user="ada"))
    assert (
        history["interactions"]
        == (host.get("/v1/conversations/export", user="ada").result["interactions"])
    )
    thinking = {"user": "ada", "input": "Question"}
    assert len(use(host, "think", **thinking, max_characters=90_000).text) > LIMIT
    context = result_of(all_parts(host, "think", **thinking))["context"]
    assert len(context["recent_interactions"]) == 3


def test_the_rest_of_a_writes_reply_does_not_write_again(host):
    content = " ".join(f"The unit-{n} service depends on Redis." for n in range(300))
    parts = all_parts(host, "graph_extract", content=content)
    assert len(result_of(parts)["relationships"]) == 300
    assert host.get("/v1/audit").result["total"] == 1


def test_a_drawing_is_made_smaller_and_is_still_a_drawing(host, racks):
    reply = use(host, "graph_visualize", format="json")
    assert len(reply.text) <= LIMIT
    assert 1 < len(json.loads(reply.result["content"])["nodes"]) < 50
    length = int(re.search(r"`max_reply_characters`: (\d+)", reply["warnings"][-1])[1])
    whole = use(host, "graph_visualize", format="json", max_reply_characters=length)
    assert whole.result["node_count"] == 50


def test_an_export_has_smaller_pages_that_can_each_be_imported(host, racks):
    after = 0
    while after is not None:
        page = use(host, "graph_export", after=after)
        assert len(page.text) <= LIMIT
        assert use(host, "graph_import", dataset="copy", **page.result)["code"] == "G6_OK"
        after = page.result["next"]
    copy, original = (host.get("/v1/graph/export", dataset=name) for name in ("copy", "main"))
    assert copy.result["relationships"] == original.result["relationships"]


def test_the_first_part_of_an_exported_text_is_not_imported_as_all_of_it(host):
    host.post("/v1/graph/import", texts=[{"text": "word " * 10_000}])
    parts = all_parts(host, "graph_export")
    assert result_of(parts)["texts"][0]["text"] == "word " * 10_000
    assert use(host, "graph_import", **parts[0].result)["code"] == "G6_E_GATEWAY_INVALID"


def test_a_caller_may_ask_for_more_or_for_less(host, item):
    first = use(host, "items_get", **item)
    length = int(re.search(r"`max_reply_characters`: (\d+)", first["warnings"][-1])[1])
    for again in (item, {"cursor": first.cursor}):
        whole = use(host, "items_get", **again, max_reply_characters=length)
        assert whole.result["item"]["text"] == LONG_TEXT
    assert len(use(host, "search", query="line", top_k=11, max_reply_characters=5000).text) <= 5000
    assert "max_reply_characters" in use(host, "status", max_reply_characters=9)["reason"]


@pytest.mark.parametrize(
    ("tool", "arguments", "field", "default"),
    [("search", {"query": "line"}, "top_k", 10), ("graph", {"dataset": "main"}, "limit", 500)],
)
def test_only_a_size_above_its_default_lifts_the_limit(
    host, item, racks, tool, arguments, field, default
):
    for size in (1, default):
        assert len(use(host, tool, **arguments, **{field: size}).text) <= LIMIT
    assert len(use(host, tool, **arguments, **{field: default + 1}).text) > LIMIT


def test_the_setting_moves_the_limit(fake, start_gateway, item):
    host = start_gateway(fake, mcp_sensitive="items_get", mcp_reply_characters=1_000_000_000)
    assert use(host, "items_get", **item).result["item"]["text"] == LONG_TEXT


def test_a_cursor_serves_only_its_key_and_its_tool(host, item):
    own, other = host.add_key("own"), host.add_key("other", datasets=["team"])
    cursor = use(host, "items_get", own, **item).cursor
    for tool, key, given in [
        ("items_get", other, cursor),
        ("search", own, cursor),
        ("items_get", own, f"{cursor}9"),
        ("items_get", own, "made up"),
    ]:
        assert use(host, tool, key, cursor=given).result["problems"][0]["field"] == "cursor"
    assert use(host, "items_get", own, cursor=cursor)["code"] == "G6_OK"


def test_a_cursor_gives_nothing_once_something_is_forgotten(host, item):
    cursor = use(host, "items_get", **item).cursor
    host.post("/v1/forget", dataset="notes", item_id=item["id"], reason="Old.", dry_run=False)
    assert "forgotten since" in use(host, "items_get", cursor=cursor)["reason"]


@pytest.fixture
def old(host, fake):
    added = host.add(LONG_TEXT, "notes", source="a.md")
    return {"id": added.result["item"]["id"], "dataset": "notes"}


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize("how", ["forget", "add", "job"])
def test_a_cursor_ends_with_a_delete_that_was_under_way(
    host, fake, start_gateway, old, how, elsewhere
):
    writer = start_gateway(fake) if elsewhere else host

    def delete():
        if how == "forget":
            return writer.post(
                "/v1/forget", dataset="notes", source="a.md", reason="Old.", dry_run=False
            )
        added = writer.add("New.", "notes", source="a.md", replace=True, wait=how == "add")
        return writer.finished(added.result["job"]["id"]) if how == "job" else added

    arrived, go_on = fake.pause("delete")
    with ThreadPoolExecutor() as pool:
        deleting = pool.submit(delete)
        assert arrived.wait(10)
        cursor = use(host, "items_get", **old).cursor
        go_on.set()
        deleting.result()
    assert "forgotten since" in use(host, "items_get", cursor=cursor)["reason"]


def test_a_cursor_ends_with_the_deletes_of_a_job_that_was_cancelled_meanwhile(host, fake, old):
    arrived, go_on = fake.pause("delete")
    job = host.add("New.", "notes", source="a.md", replace=True, wait=False).result["job"]
    assert arrived.wait(10)
    assert host.post(f"/v1/jobs/{job['id']}/cancel").result["job"]["state"] == "cancelled"
    cursor = use(host, "items_get", **old).cursor
    go_on.set()
    host.add("This waits for the deletes.", "notes")
    assert "forgotten since" in use(host, "items_get", cursor=cursor)["reason"]


def test_a_cursor_ends_with_a_delete_made_during_its_read(host, fake, item):
    host.post("/v1/graph/extract", content="Ada owns Redis.", source="a.md")
    arrived, go_on = fake.pause("raw")
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(use, host, "items_get", **item)
        assert arrived.wait(10)
        host.post("/v1/graph/forget", source="a.md", reason="Old.", dry_run=False)
        go_on.set()
    assert "forgotten since" in use(host, "items_get", cursor=reading.result().cursor)["reason"]


def test_a_cursor_outlives_an_earlier_delete_and_a_later_add(host, old):
    added = host.add(f"{LONG_TEXT}More.", "notes", source="a.md", replace=True)
    cursor = use(host, "items_get", id=added.result["item"]["id"], dataset="notes").cursor
    host.add("Another.", "notes")
    assert use(host, "items_get", cursor=cursor)["code"] == "G6_OK"


def test_a_deletes_own_receipt_can_be_read_to_its_end(host):
    texts = [{"text": f"Ada owns Redis {n}.", "source": f"{'a' * 150}{n}"} for n in range(60)]
    host.post("/v1/graph/import", texts=texts, entities=[{"name": "Redis"}])
    forgetting = {"name": "Redis", "reason": "Old.", "dry_run": False}
    first = use(host, "graph_forget", **forgetting, max_reply_characters=5000)
    assert use(host, "graph_forget", cursor=first.cursor)["code"] == first["code"]
