import json
from itertools import pairwise

import pytest

from gateway.mcp import agent
from tests.support.mcp import EVERYTHING, listed, use

ENDS = {"link_from": "Ada Lovelace", "link_to": "Redis"}


@pytest.fixture
def host(fake, start_gateway):
    return start_gateway(fake, mcp_sensitive="agent,graph_chain")


def test_the_group_is_small_and_says_when_to_use_each_tool(fake, start_gateway):
    tools = listed(start_gateway(fake, mcp_sensitive="agent"))
    assert [tool["name"] for tool in tools] == list(agent.TOOLS)
    assert len(tools) <= 8
    assert len(json.dumps(tools)) < 10_000
    for tool in tools:
        assert tool["description"].startswith("Use ")
        required = agent.TOOLS[tool["name"]].accepted.get("required", ())
        assert set(required) <= set(tool["inputSchema"].get("required", ()))
        assert all("type" in field for field in tool["inputSchema"]["properties"].values())


def test_naming_the_group_too_changes_no_other_groups_tool(fake, start_gateway):
    without = listed(start_gateway(fake, mcp_sensitive=EVERYTHING.removeprefix("agent,")))
    both = listed(start_gateway(fake, mcp_sensitive=EVERYTHING))
    assert both[: len(without)] == without


def test_an_agent_adds_follows_the_job_opens_the_citation_and_forgets(fake, start_gateway):
    host, text = start_gateway(fake, mcp_sensitive="agent"), "Ada Lovelace owns Redis."
    job = use(host, "add", text=text, dataset="notes", wait=False, dry_run=False).result["job"]
    host.finished(job["id"])
    assert use(host, "jobs_get", id=job["id"]).result["job"]["state"] == "done"
    assert use(host, "ask", question="Who owns Redis?").result["passages"][0]["quote"] == text
    [dataset] = use(host, "chain", **ENDS).result["datasets"]
    chain = use(host, "chain", dataset=dataset, **ENDS)
    assert "fallback" not in chain.evidence
    item_id = chain.result["chain"][0]["grounding"]["item_id"]
    assert use(host, "items_get", id=item_id, dataset=dataset).result["item"]["text"] == text
    use(host, "forget", dataset=dataset, item_id=item_id, reason="Old.", dry_run=False)
    assert use(host, "datasets", dataset=dataset).result["items"] == []


@pytest.mark.parametrize(("end", "why"), [("Redis", "no_chain"), ("broken heater", "unknown_end")])
def test_the_chain_falls_back_to_mentions_and_says_so(host, fake, end, why):
    fake.dataset("main").put("Ada Lovelace owns Kafka. Grace Hopper owns Redis.")
    fake.dataset("main").put("Ada Lovelace, Redis and a broken heater: what a night.")
    ends = ENDS | {"link_to": end}

    reply = use(host, "chain", **ends)

    assert [step["relation"] for step in reply.result["chain"]] == ["mentioned_with"]
    assert reply.evidence["fallback"]["why"] == why
    assert "fell back to `mentions`" in reply["reason"]
    assert not use(host, "graph_chain", **ends).result.get("chain")
    assert not use(host, "chain", **ends, mentions=False).result.get("chain")


def test_a_long_chain_of_links_gives_way_only_to_a_better_explanation(host, fake):
    names = ["Ada Lovelace", "Kafka", "Postgres", "Nginx", "Redis"]
    for start, end in pairwise(names):
        fake.dataset("main").put(f"{start} depends on {end}.")
    reply = use(host, "chain", **ENDS)
    assert (len(reply.result["chain"]), "fallback" in reply.evidence) == (4, False)

    fake.dataset("main").put("Ada Lovelace, Redis and a broken heater: what a night.")
    reply = use(host, "chain", **ENDS, fresh=True)
    assert (len(reply.result["chain"]), reply.evidence["fallback"]["why"]) == (1, "weak_chain")


def test_an_end_that_no_text_has_is_refused_with_the_nearest_names(host, fake):
    fake.dataset("main").put("Ada Lovelace owns Redis.")
    reply = use(host, "chain", link_from="Ada Lovelace", link_to="Reddis")
    assert [name.lower() for name in reply.result["nearest"]] == ["redis"]
    assert "no stored text has that phrase" in reply["reason"]
