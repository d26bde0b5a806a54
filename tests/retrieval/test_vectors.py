"""The embedder here stands in for the bundled one, so that it can be slow or fail."""

import socket
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
import uvicorn

from gateway.launch_record import LaunchedEmbedder, LaunchedModels, LaunchRecord
from gateway.local.provider import create_provider
from tests.support.gateway import eventually, gateway_thread, write_key_file

DOG, TAX = "Our hound sleeps in the porch.", "Invoices are due in March."
QUESTION = "Where does the dog rest?"


@pytest.fixture
def model(home, fake):
    model = SimpleNamespace(seen=[], open=threading.Event(), broken=False)
    model.open.set()

    def embed(texts):
        if texts != [QUESTION]:
            assert model.open.wait(60)
            model.seen += texts
        if model.broken:
            return np.zeros((1, 3), dtype=np.float32)
        return np.eye(384, dtype=np.float32)[[int("dog" in t or "hound" in t) for t in texts]]

    with socket.create_server(("127.0.0.1", 0)) as listener:
        models = LaunchedModels(
            extraction="x", embeddings="y", bundled_extractor=False, writes_answers=False
        )
        embedder = LaunchedEmbedder(model="one", port=listener.getsockname()[1], key="key")
        model.record = LaunchRecord(cognee_url=fake.url, models=models, embedder=embedder)
        write_key_file(home, fake.token)
        (home / "launch.json").write_text(model.record.model_dump_json())
        app = create_provider("key", embed)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield model
        model.open.set()
        server.should_exit = True
        thread.join()


@pytest.fixture
def start(model, home, fake):
    @contextmanager
    def started():
        with gateway_thread(home, fake.url, think_timeout=60) as gateway:
            yield gateway

    return started


def give(gateway, *texts):
    records = [{"text": text, "source": text[:3]} for text in texts]
    assert gateway.post("/v1/graph/import", dataset="notes", texts=records).code == "OK"


def ask(gateway, question=QUESTION):
    return gateway.post("/v1/ask", question=question, dataset="notes")


def quotes(reply):
    return [passage["quote"] for passage in reply.result["passages"]]


def saved(gateway):
    db = gateway.services.database.connection
    both = "SELECT vectors FROM text_readings UNION ALL SELECT vectors FROM item_readings"
    return [row[0] for row in db.execute(both) if row[0]]


def with_all_vectors(gateway):
    return eventually(lambda: not (reply := ask(gateway)).warns("no vector yet") and reply)


def test_an_answer_does_not_wait_for_vectors_and_says_how_many_are_missing(start, model, fake):
    model.open.clear()
    with start() as gateway:
        give(gateway, DOG, TAX)
        early = ask(gateway)
        assert (quotes(early), early.evidence("ranking")["vectors_missing"]) == ([], 2)
        model.open.set()
        late = with_all_vectors(gateway)
    assert (quotes(late), late.result["unmatched"]) == ([DOG], ["dog", "rest"])
    assert late.evidence("ranking")["used"] == ["words", "bundled_embedder"]
    assert not any(b"dog" in call.body for call in fake.seen)


def test_vectors_outlast_a_restart_but_not_a_change_of_model(start, model, home):
    with start() as gateway:
        give(gateway, DOG, TAX)
        with_all_vectors(gateway)
        eventually(lambda: len(saved(gateway)) == 2)
    with start() as gateway:
        assert (quotes(ask(gateway)), len(model.seen)) == ([DOG], 2)
        model.record.embedder.model = "another"
        (home / "launch.json").write_text(model.record.model_dump_json())
        eventually(lambda: ask(gateway) and len(model.seen) == 4)


def test_a_text_is_embedded_while_it_is_built_and_its_vectors_go_with_it(start, model, fake):
    arrived, go_on = fake.pause("cognify")
    with start() as gateway:
        job = gateway.add(DOG, source="dog.md", wait=False).result["job"]
        assert arrived.wait(60)
        eventually(lambda: model.seen)
        go_on.set()
        gateway.finished(job["id"])
        (body,) = saved(gateway)
        assert (quotes(ask(gateway)), len(model.seen)) == ([DOG], 1)
        assert bytes(32) not in body  # unmasked, this vector would be nearly all zeros
        asked = {"dataset": "notes", "source": "dog.md", "reason": "Old.", "dry_run": False}
        gateway.post("/v1/forget", **asked)
        assert (saved(gateway), quotes(ask(gateway))) == ([], [])


def test_vectors_follow_their_texts_when_others_are_forgotten(start):
    others = [f"{word} is a word." for word in ("Apple", "Berry", "Cherry")]
    with start() as gateway:
        give(gateway, *others, DOG)
        with_all_vectors(gateway)
        for text in others:
            asked = {"dataset": "notes", "source": text[:3], "reason": "Old.", "dry_run": False}
            gateway.post("/v1/graph/forget", **asked)
            assert quotes(with_all_vectors(gateway)) == [DOG]


def test_a_text_that_is_forgotten_while_it_waits_is_not_embedded(start, model):
    model.open.clear()
    with start() as gateway:
        give(gateway, DOG, TAX, "Last of all.")
        ask(gateway)
        asked = {"dataset": "notes", "source": TAX[:3], "reason": "Old.", "dry_run": False}
        gateway.post("/v1/graph/forget", **asked)
        model.open.set()
        eventually(lambda: len(saved(gateway)) == 2)
    assert not any("invoices" in text for text in model.seen)


def test_a_long_text_that_is_forgotten_is_not_embedded_to_its_end(start, model):
    model.open.clear()
    book = "\n\n".join(f"# Part {n}\n\nThis is page {n}." for n in range(400))
    with start() as gateway:
        give(gateway, book, DOG)
        ask(gateway)
        asked = {"dataset": "notes", "source": book[:3], "reason": "Old.", "dry_run": False}
        assert gateway.post("/v1/graph/forget", **asked).code == "OK"
        model.open.set()
        eventually(lambda: saved(gateway))
    assert not any("page 399" in text for text in model.seen)


def test_meaning_does_not_make_up_for_a_name_that_no_text_has(start):
    with start() as gateway:
        give(gateway, DOG, TAX)
        with_all_vectors(gateway)
        assert quotes(ask(gateway, "Where does the dog Zorblax rest?")) == []


def test_a_broken_embedder_fails_neither_an_add_nor_a_question(start, model):
    model.broken = True
    with start() as gateway:
        assert gateway.add(TAX).code == "MEMORY_COGNEE_ADDED"
        reply = ask(gateway, "When are invoices due?")
    assert (quotes(reply), reply.evidence("ranking")["words_only_because"]) == ([TAX], "failed")
    assert reply.warns("words alone")
