"""The embedder here knows only a few subjects. benchmarks/ measures the real one."""

import sqlite3
import threading
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support import talk
from tests.support.embedder import launched_embedder
from tests.support.gateway import eventually, gateway_thread

SUBJECTS = (("dog", "hound"), ("live", "moved"))
DAY = 24 * 3600 * 1000
LONG_AGO = 1_700_000_000_000


@pytest.fixture
def model(home, fake):
    model = SimpleNamespace(seen=[], open=threading.Event(), broken=False)
    model.open.set()

    def subject(text):
        known = (n for n, words in enumerate(SUBJECTS) if any(word in text for word in words))
        return next(known, len(SUBJECTS) + len(text) % 300)

    def embed(texts):
        assert model.open.wait(60)
        model.seen += texts
        return np.eye(3 if model.broken else 384, dtype=np.float32)[
            [0 if model.broken else subject(text) for text in texts]
        ]

    with launched_embedder(home, fake.url, embed):
        yield model
        model.open.set()


@pytest.fixture
def gateway(model, home, fake):
    with gateway_thread(home, fake.url, think_timeout=60) as gateway:
        yield gateway


def vector_count(home):
    with closing(sqlite3.connect(home / "gateway.db")) as db:
        return db.execute("SELECT count(*) FROM conversation_vectors").fetchone()[0]


def test_a_turn_and_a_memory_are_found_with_no_word_of_the_question(gateway):
    hound = talk.turn(gateway, "Our hound sleeps in the porch.")
    talk.turn(gateway, "Invoices are due in March.")
    memory = talk.remember(gateway, "Ada has a hound.").result["memory_id"]
    talk.turn(gateway, "My hound is old.", user="bob")
    reply = talk.think(gateway, "Where is the dog?")
    assert talk.recalled(reply) == [hound]
    (found,) = reply.result["context"]["relevant_memories"]
    assert (found["id"], found["distance"]) == (memory, 0)
    assert reply.evidence("ranking")["used"] == ["words", "bundled_embedder"]
    assert reply["warnings"] == []


def test_the_newer_comes_first_unless_the_question_is_about_before(gateway):
    sister = talk.turn(gateway, "My sister moved to Oslo.", timestamp=LONG_AGO + 300 * DAY)
    new = talk.turn(gateway, "I moved to Lisbon.", timestamp=LONG_AGO + 200 * DAY)
    old = talk.turn(gateway, "I live in Berlin.", timestamp=LONG_AGO)
    assert talk.recalled(talk.think(gateway, "Where do I live?")) == [new, old, sister]
    assert talk.recalled(talk.think(gateway, "Where did I use to live?"))[0] == old


def test_respond_does_not_wait_for_a_slow_model_and_think_says_so(model, home, fake):
    model.open.clear()
    with gateway_thread(home, fake.url, think_timeout=0.05) as gateway:
        turn = talk.turn(gateway, "Our hound sleeps in the porch.")
        reply = talk.think(gateway, "Who is in the porch?")
        assert talk.recalled(reply) == [turn]
        assert reply.evidence("ranking")["words_only_because"] == "late"
        assert reply.warns("words alone")
        model.open.set()
        eventually(lambda: vector_count(home))


def test_after_a_failure_the_vectors_are_made_at_the_next_question(gateway, model):
    model.broken = True
    turn = talk.turn(gateway, "Our hound sleeps in the porch.")
    reply = talk.think(gateway, "Where is the dog?")
    assert reply.evidence("ranking")["words_only_because"] == "failed"
    model.broken = False
    eventually(lambda: talk.recalled(talk.think(gateway, "Where is the dog?")) == [turn])


def test_turns_from_before_there_was_a_model_get_vectors_at_the_start(model, home, fake):
    record = (home / "launch.json").rename(home / "aside")
    with gateway_thread(home, fake.url) as gateway:
        turn = talk.turn(gateway, "Our hound sleeps in the porch.")
        reply = talk.think(gateway, "Where is the dog?")
        assert talk.recalled(reply) == []
        assert reply.evidence("ranking")["words_only_because"] == "no_model"
    record.rename(home / "launch.json")
    with gateway_thread(home, fake.url, think_timeout=60) as gateway:
        eventually(lambda: vector_count(home))
        assert talk.recalled(talk.think(gateway, "Where is the dog?")) == [turn]


def test_vectors_go_with_their_text_and_do_not_pass_to_the_next(gateway, home):
    talk.turn(gateway, "Invoices are due in March.")
    hound = talk.turn(gateway, "Our hound sleeps.", store_memory=True)
    assert talk.recalled(talk.think(gateway, "Where is the dog?")) == [hound]
    talk.forget(gateway, interaction_id=hound)
    assert vector_count(home) == 1
    talk.turn(gateway, "An oboe.")  # it takes the position of the forgotten one
    assert talk.recalled(talk.think(gateway, "Where is the dog?")) == []
    talk.forget(gateway)
    assert vector_count(home) == 0


def test_a_turn_that_is_forgotten_while_it_is_embedded_leaves_no_vector(gateway, model, home):
    model.open.clear()
    talk.forget(gateway, interaction_id=talk.turn(gateway, "Our hound sleeps."))
    talk.turn(gateway, "An oboe.")
    model.open.set()
    assert talk.recalled(talk.think(gateway, "Where is the dog?")) == []
    assert vector_count(home) == 1


def test_a_speakers_name_is_not_embedded(gateway, model):
    talk.turn(gateway, "Mia: I like tea.", "Leo: So do I.")
    talk.think(gateway, "What is Mia's drink in Paris?")
    assert set(model.seen) == {"I like tea.", "So do I.", "What is my drink in Paris?"}


def test_a_question_in_another_language_is_matched_by_words(gateway):
    turn = talk.turn(gateway, "我住在里斯本。")
    reply = talk.think(gateway, "里斯本在哪里？")
    assert talk.recalled(reply) == [turn]
    assert reply.evidence("ranking")["words_only_because"] == "not_english"
