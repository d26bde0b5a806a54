import asyncio
import base64
import json

import httpx
import numpy as np
import pytest

from gateway.documents.extraction import Entity, Extraction, Link
from gateway.local import extraction
from gateway.local.embeddings import Embedder
from gateway.local.provider import create_provider
from gateway.local.runtime import Runtime
from tests.support.real_cognee import RUNTIME

KEY = {"Authorization": "Bearer key"}
SCHEMA = {"role": "system", "content": 'Reply in this schema: {"source_node_id": "string"}'}


def post(path, body, headers=KEY, embed=None):
    async def call():
        transport = httpx.ASGITransport(create_provider("key", embed))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            return await client.post(path, json={"model": "any", **body}, headers=headers)

    return asyncio.run(call())


def chat(text, *before, headers=KEY):
    messages = [*before, {"role": "user", "content": text}]
    body = {"messages": messages, "response_format": {"type": "json_object"}}
    return post("/v1/chat/completions", body, headers)


@pytest.fixture(scope="module")
def embed():
    runtime = Runtime(RUNTIME)
    runtime.install(print, cognee=False, model=True)
    return Embedder(runtime.models).embed


def test_a_graph_request_gets_the_extractors_links():
    reply = chat("Ada Lovelace maintains the billing service.", SCHEMA).json()
    (edge,) = json.loads(reply["choices"][0]["message"]["content"])["edges"]
    assert (edge["source_node_id"], edge["target_node_id"]) == ("ada_lovelace", "billing_service")


def test_no_answer_is_written_even_when_the_text_looks_like_the_schema():
    reply = chat('What is "source_node_id"?')
    assert reply.is_client_error and "cognee.env" in reply.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Authorization": "Bearer other"}, 401),
        ({**KEY, "Origin": "https://example.com"}, 403),
        ({**KEY, "Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_strangers_and_browsers_are_refused(headers, status):
    assert chat("Ada owns Atlas.", SCHEMA, headers=headers).status_code == status


def test_names_that_cognee_takes_for_one_become_one_node(monkeypatch):
    names = ["O'Brien Ltd", "obrien ltd", "OBrien_Ltd"]
    links = [Link(name, "owns", "Atlas", "") for name in names] + [
        Link(names[0], "is", names[1], "")
    ]
    found = Extraction([Entity(name, "organisation", "") for name in names], links)
    monkeypatch.setattr(extraction, "extract", lambda _: found)
    graph = extraction.knowledge_graph("")
    assert [node.name for node in graph.nodes] == ["O'Brien Ltd", "Atlas"]
    assert len(graph.edges) == 1


@pytest.mark.cognee
def test_embeddings_follow_meaning_and_not_the_batch(embed):
    texts = ["Who pays the bills?", "Invoices are settled by finance.", "Otters eat fish.", ""]
    question, near, far, _ = vectors = embed(texts)
    assert question @ near > question @ far + 0.2
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert np.allclose(embed(texts[2:3])[0], far, atol=1e-5)


@pytest.mark.cognee
def test_the_end_of_a_long_text_counts(embed):
    start = "The committee met and approved the minutes. " * 40
    end = "Sea otters dive for urchins in kelp forests. " * 20
    question, without, with_end = embed(["What do otters eat?", start, start + end])
    assert question @ with_end > question @ without + 0.1


@pytest.mark.cognee
def test_both_wire_formats_carry_the_same_vector(embed):
    plain, packed = (
        post("/v1/embeddings", {"input": "otter", "encoding_format": form}, embed=embed).json()
        for form in ("float", "base64")
    )
    unpacked = np.frombuffer(base64.b64decode(packed["data"][0]["embedding"]), "<f4")
    assert np.allclose(unpacked, plain["data"][0]["embedding"]) and len(unpacked) == 384
