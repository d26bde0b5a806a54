"""think, respond, validate and forget over HTTP, with 100,000 interactions stored.

Usage: python -m benchmarks.conversation_speed [INTERACTIONS]

A tenth of the interactions are one user's, and that user is the one measured. The texts are made
up, with words drawn by Zipf's law. They are loaded through the store, without extracted links.
The other users each have a copy of one history. The last row needs the bundled embedding model,
which embeds each question; the stored vectors are random.
"""

import itertools
import random
import sys
import uuid
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection

from benchmarks.embedder import MODEL, bundled_embedder, wait_for_vectors
from benchmarks.harness import Row, free_port, gateway, p50_ms, print_rows, scratch, seconds
from gateway.clock import now_ms
from gateway.conversation.documents import document
from gateway.conversation.passages import INPUT, OUTPUT, model_key
from gateway.conversation.vector_maker import STORED
from gateway.retrieval.embedder import DIMENSIONS
from gateway.store import conversation_vectors, interactions, users
from gateway.store.database import Database
from gateway.store.interactions import Interaction
from gateway.store.users import User
from gateway.store.word_index import Kind, Partition

USER = "ada"

_RUNS = 200
_TURNS_EACH = 200  # of the other users
_COMMON = "the I to and a it you that of is for my was in with so have on this we"


class Talk:
    def __init__(self) -> None:
        self._random = random.Random(1)
        syllables = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
        made_up = ("".join(self._random.choices(syllables, k=3)) for _ in range(20_000))
        self._words = [*_COMMON.split(), *made_up]
        self._weights = list(itertools.accumulate(1 / n for n in range(1, len(self._words) + 1)))

    def words(self, count: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=count))

    def question(self) -> str:
        return f"What does the billing service do about {self.words(10)}?"

    def answer(self) -> str:
        return f"The billing service depends on the ledger. So {self.words(24)}."


def rows(stored: int = 100_000) -> Iterator[Row]:
    talk = Talk()
    with scratch() as home:
        load_history(home / "gateway.db", talk, stored)
        with gateway(home, f"http://127.0.0.1:{free_port()}", None) as server:

            def post(path: str, **fields: object) -> None:
                server.client.post(path, user=USER, **fields)

            works = {
                "think": (20, lambda: post("/v1/think", input=talk.question())),
                "respond": (
                    10,
                    lambda: post("/v1/respond", input=talk.question(), output=talk.answer()),
                ),
                "validate": (3, lambda: post("/v1/validate")),
            }
            for name, (reach, work) in works.items():
                took = p50_ms(work, _RUNS)
                title = f"{name}, p50, {stored:,} interactions stored"
                yield Row(title, "", f"{took:.1f} ms", f"{reach} ms", took <= reach)

            last = server.client.post("/v1/validate")["result"]["interaction_id"]
            delete = {"interaction_id": last, "reason": "A benchmark.", "dry_run": False}
            took = seconds(lambda: post("/v1/conversations/forget", **delete))
            size = (home / "gateway.db").stat().st_size / 1e6
            yield Row(f"Forget one interaction, {size:.0f} MB database", "", f"{took:.1f} s")
        yield _think_with_meaning(home, talk, stored)


def _think_with_meaning(home: Path, talk: Talk, stored: int) -> Row:
    _give_vectors(home / "gateway.db")
    nowhere = f"http://127.0.0.1:{free_port()}"
    with bundled_embedder(home, nowhere), gateway(home, nowhere, None) as server:
        wait_for_vectors(server.client, USER)

        def think() -> None:
            # The made-up words would be taken for another language, which gets no vector.
            question = f"What is it that the billing service does with {talk.words(4)}?"
            reply = server.client.post("/v1/think", user=USER, input=question)
            assert any("bundled_embedder" in one.get("used", ()) for one in reply["evidence"])

        took = p50_ms(think, _RUNS)
    title = f"think with meaning, p50, {stored:,} interactions stored"
    return Row(title, "", f"{took:.1f} ms", "50 ms", took <= 50)


def _give_vectors(path: Path) -> None:
    """To every user, or the gateway would be making the others' while it is measured."""
    chance, key = random.Random(1), model_key(MODEL)
    made_up = [
        b"".join(
            STORED.pack(side, *chance.choices((-6, 7), k=DIMENSIONS)) for side in (INPUT, OUTPUT)
        )
        for _ in range(1000)
    ]
    with closing(Database(path)) as database, database.transaction() as db:
        for user in users.everyone(db):
            partition = Partition(user.seq, Kind.INTERACTIONS)
            ids = conversation_vectors.lacking(db, partition, key, user.interactions)
            vectors = {one: chance.choice(made_up) for one in ids}
            conversation_vectors.save(db, partition, key, vectors)


def load_history(path: Path, talk: Talk, count: int) -> None:
    """About `count` interactions, a tenth of them `USER`'s. Other users' lie between those."""
    own = count // 10
    others, start = round((count - own) / _TURNS_EACH), now_ms() - count * 60_000
    with closing(Database(path)) as database, database.transaction() as db:
        db.execute("PRAGMA cache_size = -200000")
        model = users.find_or_create(db, "user-0")
        for number in range(_TURNS_EACH):
            _store(db, model, talk, start + number * 60_000)
        user, copied = users.find_or_create(db, USER), 1
        for number in range(1, own + 1):
            _store(db, user, talk, start + number * 600_000)
            while copied < others * number / own:
                _copy(db, model, users.find_or_create(db, f"user-{copied}"))
                copied += 1


def _store(db: Connection, user: User, talk: Talk, when: int) -> None:
    said, topics = (talk.question(), talk.answer()), [talk.words(1)]
    turn = Interaction(str(uuid.uuid4()), when, None, None, None, topics, [], *said)
    interactions.add(db, user, turn, document(*said, topics))


def _copy(db: Connection, model: User, user: User) -> None:
    """The same rows as storing each text again would give, in a fraction of the time."""
    changed = {"seq": "NULL", "id": "lower(hex(randomblob(18)))", "user_seq": str(user.seq)}
    for table in ("interactions", "word_index", "user_topics"):
        names = [column["name"] for column in db.execute(f"PRAGMA table_info({table})")]
        values = ", ".join(changed.get(name, name) for name in names)
        db.execute(
            f"INSERT INTO {table} SELECT {values} FROM {table} WHERE user_seq = ?", (model.seq,)
        )
    users.tally(db, user, [], _TURNS_EACH)


if __name__ == "__main__":
    print_rows(rows(*map(int, sys.argv[1:2])))
