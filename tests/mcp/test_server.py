"""Both transports, driven by the SDK's own client."""

import asyncio
import json
import secrets
import sys
from contextlib import asynccontextmanager, closing

import httpx2
import pytest
from jsonschema import validate
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from gateway.gate.keys import add_key, revoke_key
from gateway.ops.catalog import OPERATIONS
from gateway.store.database import Database
from tests.support.gateway import eventually

EVERYTHING = "ctx_cognee,ingestion,graph_tools,conversation"
TEXT = "Ada Lovelace maintains the billing service."
both_transports = pytest.mark.parametrize("transport", ["http", "stdio"])


@asynccontextmanager
async def connect(gateway, transport, key=None, mode="auto"):
    """On stdio, a second process shares the running gateway's home and its offer."""
    if transport == "stdio":
        offer = gateway.services.settings.mcp_sensitive
        variables = gateway.environment | {"G6_MCP_SENSITIVE": offer, "G6_CLIENT_KEY": key or ""}
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "gateway", "mcp"], env=variables
        )
        async with Client(server, mode=mode) as client:
            yield client
        return
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=180) as http,
        Client(streamable_http_client(f"{gateway.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def use(client, tool, **arguments):
    answer = await client.call_tool(tool, arguments)
    envelope = answer.structured_content
    assert json.loads(answer.content[0].text) == envelope
    assert answer.is_error == (envelope["completion_state"] == "blocked-escalated")
    return envelope


def on_keys(gateway, change, *arguments, **options):
    with closing(Database(gateway.home / "gateway.db")) as database, database.transaction() as db:
        return change(db, *arguments, **options)


@pytest.mark.parametrize(
    ("transport", "mode"), [("http", "auto"), ("http", "legacy"), ("stdio", "auto")]
)
def test_a_host_adds_chains_and_forgets_behind_the_gate(fake, start_gateway, transport, mode):
    gateway = start_gateway(fake, mcp_sensitive="ctx_cognee,datasets_forget")

    async def host():
        async with connect(gateway, transport, mode=mode) as client:
            assert "untrusted" in client.instructions
            dry = await use(client, "add", text=TEXT, dataset="notes")
            assert dry["code"] == "G6_E_MEMORY_DRY_RUN"
            assert not fake.datasets

            added = await use(client, "add", content=TEXT, dataset="notes", dryRun=False)
            assert added["code"] == "G6_E_MEMORY_COGNEE_ADDED"
            ends = {"link_from": "Ada Lovelace", "link_to": "billing service"}
            chain = await use(client, "graph", dataset="notes", **ends)
            assert chain["result"]["chain"][0]["grounding"]["quote"] == TEXT
            assert chain["trust"] == "untrusted"
            assert chain["result"] == gateway.post("/v1/graph", dataset="notes", **ends).result

            deleting = {"dataset": "notes", "reason": "Out of date.", "dry_run": False}
            held = await use(client, "datasets_forget", **deleting)
            assert held["code"] == "G6_E_MEMORY_COGNEE_HELD"
            assert fake.dataset("notes").items
            await use(client, "forget", item_id=added["result"]["item"]["id"], **deleting)
            assert not fake.dataset("notes").items

            misspelt = await use(client, "add", text=TEXT, dataset="notes", dry_rn=False)
            assert misspelt["result"]["problems"][0]["field"] == "dry_rn"
            assert (await use(client, "audit"))["code"] == "G6_E_GATEWAY_FORBIDDEN"
            assert (await use(client, "nonesuch"))["code"] == "G6_E_GATEWAY_NO_ROUTE"

    asyncio.run(host())

    assert [(e["operation"], e["outcome"]) for e in gateway.get("/v1/audit").result["entries"]] == [
        ("forget", "G6_E_MEMORY_COGNEE_FORGOTTEN"),
        ("datasets_forget", "G6_E_MEMORY_COGNEE_HELD"),
        ("add", "G6_E_MEMORY_COGNEE_ADDED"),
    ]


@pytest.mark.cognee
def test_a_host_on_stdio_adds_chains_and_forgets_in_a_real_cognee(real_cognee, start_gateway):
    gateway = start_gateway(real_cognee, mcp_sensitive="ctx_cognee,ingestion")
    where = {"dataset": f"mcp-{secrets.token_hex(3)}"}
    texts = [TEXT, "The billing service depends on the ledger service."]

    async def host():
        async with connect(gateway, "stdio") as client:
            for text in texts:
                added = await use(client, "add", text=text, dry_run=False, **where)
                assert added["code"] == "G6_E_MEMORY_COGNEE_ADDED", added
            ends = {"link_from": "Ada Lovelace", "link_to": "ledger service"}
            steps = (await use(client, "graph", **ends, **where))["result"]["chain"]
            assert [step["grounding"]["quote"] for step in steps] == texts
            item_id = steps[1]["grounding"]["item_id"]
            opened = await use(client, "items_get", id=item_id, **where)
            assert opened["result"]["item"]["text"] == texts[1]

            deleting = {"item_id": item_id, "reason": "Out of date.", "dry_run": False}
            forgotten = await use(client, "forget", **deleting, **where)
            assert forgotten["code"] == "G6_E_MEMORY_COGNEE_FORGOTTEN", forgotten
            assert (await use(client, "graph", **ends, **where))["code"] == "G6_E_MEMORY_NOT_FOUND"

    asyncio.run(host())

    hits = gateway.post("/v1/search", query="ledger", **where).result["hits"]
    assert [hit["text"] for hit in hits] == [TEXT]


def test_every_operation_is_a_tool_with_its_input_and_hints(fake, start_gateway):
    gateway = start_gateway(fake, mcp_sensitive=EVERYTHING)

    async def host():
        async with connect(gateway, "http") as client:
            return {tool.name: tool for tool in (await client.list_tools()).tools}

    tools = asyncio.run(host())

    assert list(tools) == list(OPERATIONS)
    for name, tool in tools.items():
        validate(dict(OPERATIONS[name].example), tool.input_schema)
        assert tool.description
    hints = {
        name: (tool.annotations.read_only_hint, tool.annotations.destructive_hint)
        for name, tool in tools.items()
    }
    assert hints["search"] == hints["graph"] == (True, False)
    assert hints["forget"] == hints["datasets_forget"] == (False, True)
    assert hints["respond"] == (False, False)
    assert hints["add"] == (False, True)  # `replace` forgets older items


@both_transports
def test_with_nothing_offered_the_instructions_say_how(gateway, fake, transport):
    async def host():
        async with connect(gateway, transport) as client:
            assert (await client.list_tools()).tools == []
            assert "G6_MCP_SENSITIVE" in client.instructions
            assert "ctx_cognee" in client.instructions
            assert "G6_MCP_SENSITIVE" in (await use(client, "status"))["reason"]

    asyncio.run(host())
    assert not fake.seen


@both_transports
def test_a_keys_scope_holds(fake, start_gateway, transport):
    gateway = start_gateway(fake, mcp_sensitive="ctx_cognee")
    fake.dataset("notes").put(TEXT)
    fake.dataset("payroll").put("Grace Hopper owns the ledger.")
    key = on_keys(gateway, add_key, "reader", read_only=True, datasets=["notes"])

    async def host():
        async with connect(gateway, transport, key) as client:
            hits = (await use(client, "search", query="who"))["result"]["hits"]
            assert [hit["text"] for hit in hits] == [TEXT]
            outside = await use(client, "datasets", dataset="payroll")
            write = await use(client, "add", text=TEXT, dataset="notes", dry_run=False)
            assert outside["code"] == write["code"] == "G6_E_GATEWAY_FORBIDDEN"

    asyncio.run(host())


def test_on_stdio_the_key_is_checked_on_every_call(fake, start_gateway):
    gateway = start_gateway(fake, mcp_sensitive="status")
    key = on_keys(gateway, add_key, "host")

    async def host():
        async with connect(gateway, "stdio", key) as client:
            assert (await use(client, "status"))["code"] == "G6_OK"
            on_keys(gateway, revoke_key, "host")
            refused = await use(client, "status")
            assert refused["code"] == "G6_E_GATEWAY_UNAUTHORIZED"
            assert "G6_CLIENT_KEY" in refused["reason"]

    asyncio.run(host())


def test_a_delete_that_the_host_cancels_is_still_checked_and_audited(fake, start_gateway):
    gateway = start_gateway(fake, mcp_sensitive="forget,status")
    item = fake.dataset("notes").put(TEXT)
    arguments = {"dataset": "notes", "item_id": item.id, "reason": "Wrong.", "dry_run": False}

    def outcome():
        return gateway.get("/v1/audit").result["entries"][0]["outcome"]

    async def host():
        async with connect(gateway, "stdio") as client:
            arrived, go_on = fake.pause("delete")
            deleting = asyncio.create_task(client.call_tool("forget", arguments))
            await asyncio.to_thread(eventually, arrived.is_set)
            deleting.cancel()
            await asyncio.wait([deleting])
            await use(client, "status")  # so the cancellation has been read
            go_on.set()
            return await asyncio.to_thread(eventually, outcome)

    assert asyncio.run(host()) == "G6_E_MEMORY_COGNEE_FORGOTTEN"
