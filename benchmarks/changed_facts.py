"""Whether `think` puts what is true now ahead of what was true before.

Usage: python -m benchmarks.changed_facts

Each line of the files in benchmarks/changes is one change, in seven parts with ` | ` between them:
what the user said first, what they said months later, a remark on a similar subject that changes
nothing, a question about now, one about the past (or nothing), and both facts as memories.
One user says all of a file, among small talk. A question about now is right if the later text
comes, and ahead of the earlier one. For a question about the past it is the other way round.
A second user never says the later texts, and should get the earlier one first of all.
Each held-out change is also said alone, by a user of its own, among 15 turns of small talk.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.embedder import bundled_embedder, wait_for_vectors
from benchmarks.harness import Client, Row, free_port, gateway, print_rows, scratch
from gateway.clock import now_ms

REACH = 0.8

_SETS = ("development", "development_2", "development_3", "held_out", "held_out_2")
_USERS = ("ada", "bea")
_FOLDER = Path(__file__).parent / "changes"
_DAY_MS = 24 * 3600 * 1000
_ANSWERS = ("Noted.", "Thanks for telling me.", "Good to know.", "I see.", "All right.")
_PARTS = {"turns": ("related_interactions", "input"), "memories": ("relevant_memories", "content")}


class Change(NamedTuple):
    old: str
    new: str
    distractor: str
    question: str
    past_question: str
    old_memory: str
    new_memory: str


def rows() -> Iterator[Row]:
    nowhere = f"http://127.0.0.1:{free_port()}"
    with scratch() as home, gateway(home, nowhere, None) as server:
        yield from _measured(server.client, "words alone")
    with scratch() as home, bundled_embedder(home, nowhere), gateway(home, nowhere, None) as server:
        yield from _measured(server.client, "with meaning")


def _measured(client: Client, how: str) -> Iterator[Row]:
    for name in _SETS:
        changes = [Change(*parts) for parts in _lines(name)]
        _store(client, changes)
        yield from _scored(client, changes, f"{name}, {how}")
        for user in _USERS:
            client.post("/v1/conversations/forget", user=user, reason="A benchmark.", dry_run=False)
        if name.startswith("held_out"):
            right = [_is_right_alone(client, f"{name}-{n}", one) for n, one in enumerate(changes)]
            work, met = (
                f"Changed turns, each alone, {name}, {how}",
                sum(right) >= REACH * len(right),
            )
            yield Row(work, "", f"now {_share(right)}", str(REACH), met)


def _is_right_alone(client: Client, user: str, change: Change) -> bool:
    chance = random.Random(user)
    others = [*chance.sample(_lines("small_talk"), 15), [change.distractor, _ANSWERS[0]]]
    turns = [(chance.randrange(360), said, answer) for said, answer in others]
    turns += [(300, change.old, _ANSWERS[0]), (60, change.new, _ANSWERS[1])]
    for days, said, answer in sorted(turns, reverse=True):
        when = now_ms() - days * _DAY_MS
        client.post("/v1/respond", user=user, input=said, output=answer, timestamp=when)
    wait_for_vectors(client, user)
    context = client.post("/v1/think", user=user, input=change.question)["result"]["context"]
    found = [turn["input"] for turn in context["related_interactions"]]
    return _is_ahead(found, change.new, change.old)


def _lines(name: str) -> list[list[str]]:
    lines = (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [[part.strip() for part in line.split("|")] for line in lines if line[0] != "#"]


def _store(client: Client, changes: list[Change]) -> None:
    chance = random.Random(1)
    # Each with the fewest and the most days ago that it is said.
    turns = [((said, answer, ""), (0, 360)) for said, answer in _lines("small_talk")]
    for one in changes:
        turns += [
            ((one.old, chance.choice(_ANSWERS), one.old_memory), (240, 360)),
            ((one.new, chance.choice(_ANSWERS), one.new_memory), (20, 180)),
            ((one.distractor, chance.choice(_ANSWERS), ""), (0, 360)),
        ]
    dated = [(round(chance.uniform(*days) * _DAY_MS), *texts) for texts, days in turns]
    later = {one.new for one in changes}
    for age, said, answer, memory in sorted(dated, reverse=True):
        fields = {"input": said, "output": answer, "timestamp": now_ms() - age}
        client.post("/v1/respond", user="ada", **fields, **_kept(memory))
        if said not in later:
            client.post("/v1/respond", user="bea", **fields, **_kept(memory.replace("Ada", "Bea")))
    for user in _USERS:
        wait_for_vectors(client, user)


def _kept(memory: str) -> dict[str, object]:
    return {"store_memory": True, "memory_content": memory} if memory else {}


def _scored(client: Client, changes: list[Change], title: str) -> Iterator[Row]:
    def found(kind: str, user: str, question: str) -> list[str]:
        part, field = _PARTS[kind]
        context = client.post("/v1/think", user=user, input=question)["result"]["context"]
        return [entry[field].replace("Bea", "Ada") for entry in context[part]]

    for kind in _PARTS:
        right, first, past, unchanged = [], [], [], []
        for one in changes:
            old, new = one[:2] if kind == "turns" else one[-2:]
            texts = found(kind, "ada", one.question)
            right.append(_is_ahead(texts, new, old))
            first.append(texts[:1] == [new])
            if one.past_question:
                past.append(_is_ahead(found(kind, "ada", one.past_question), old, new))
            unchanged.append(found(kind, "bea", one.question)[:1] == [old])
        shown = (
            f"now {_share(right)} (first of all: {sum(first)}); past {_share(past)}; "
            f"unchanged {_share(unchanged)}"
        )
        yield Row(
            f"Changed {kind}, {title}", "", shown, str(REACH), sum(right) >= REACH * len(right)
        )


def _is_ahead(found: list[str], wanted: str, other: str) -> bool:
    return wanted in found and other not in found[: found.index(wanted)]


def _share(results: list[bool]) -> str:
    return f"{sum(results)}/{len(results)}"


if __name__ == "__main__":
    print_rows(rows())
