import random
import sqlite3
from contextlib import closing

from gateway.conversation import saving
from tests.support import talk

HAN = "".join(map(chr, random.Random(1).choices(range(0x4E00, 0x9000), k=12_000)))


def count(home, table):
    with closing(sqlite3.connect(home / "gateway.db")) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_every_word_of_a_long_turn_is_found_though_it_takes_few_rows(lone_gateway, home):
    text = f"{HAN} campervan tortoise"
    stored = talk.respond(lone_gateway, text, store_memory=True, memory_content=text).result
    assert count(home, "word_index") < 4000
    for words in (HAN[:2], HAN[4999:5001], HAN[-2:], "tortoise", "camper"):
        reply = talk.think(lone_gateway, words)
        assert talk.recalled(reply) == [stored["interaction_id"]]
        assert talk.recalled(reply, "relevant_memories") == [stored["memory_id"]]
    assert talk.recalled(talk.think(lone_gateway, "oboe")) == []
    talk.turn(lone_gateway)
    talk.forget(lone_gateway, interaction_id=stored["interaction_id"])
    assert b"tortois" not in talk.on_disk(home)


def test_a_recall_finishes_the_index_of_a_turn_that_was_cut_short(lone_gateway, home, monkeypatch):
    async def stopped(*_):
        pass

    monkeypatch.setattr(saving, "add_pages", stopped)
    turn = talk.turn(lone_gateway, f"{HAN} tortoise")
    assert count(home, "word_pages") == 0
    assert talk.recalled(talk.think(lone_gateway, "tortoise")) == [turn]


def test_the_links_that_do_not_fit_the_turns_transaction_follow_it(lone_gateway, monkeypatch):
    monkeypatch.setattr(saving, "_FACTS_AT_ONCE", 2)
    talk.turn(lone_gateway, "Atlas depends on Redis. Hermes depends on Kafka.")
    assert len(lone_gateway.get("/v1/graph/export", user="ada").result["relationships"]) == 2


def test_a_long_turn_with_no_full_stop_gives_the_links_of_its_start(lone_gateway):
    reply = talk.respond(lone_gateway, "Atlas depends on Redis; " + "1234567 " * 7000)
    assert reply.warns("first 50000 characters")
    (link,) = lone_gateway.get("/v1/graph/export", user="ada").result["relationships"]
    assert (link["from_entity"], link["to_entity"]) == ("Atlas", "Redis")
