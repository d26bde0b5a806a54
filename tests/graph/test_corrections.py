import random
from contextlib import closing

import pytest

from gateway.graph import fact_writer
from gateway.graph.correction_records import alias_fact, retraction_fact
from gateway.graph.index import Index
from gateway.store import graph as store
from gateway.store.database import Database
from tests.support.texts import stored

OWNER = store.Owner("dataset", "notes")
NAMES = [
    "Frankfurt",
    "Frankfurt cluster",
    "Priya",
    "Priya Raman",
    "Boli",
    "Bo Li",
    "Atlas",
    "Redis",
]


def shape(index):
    def names(node_id):
        node = index.nodes[node_id]
        return tuple(sorted(one.key for one in (node, *node.joined)))

    links = sorted((names(x.start), x.relation, names(x.end)) for x in index.links())
    assert len(links) == index.link_count
    return sorted(map(names, index.nodes)), links


@pytest.mark.parametrize("seed", range(10))
def test_an_index_that_follows_each_change_equals_one_made_afresh(tmp_path, seed):
    chance, index, texts = random.Random(seed), Index(OWNER), []

    def hold(index, items):
        index.hold_items(items)
        index.draw([], [])

    with closing(Database(tmp_path / "gateway.db")) as database:
        db, held = database.connection, []
        for step in range(40):
            one, other = chance.sample(NAMES, 2)
            facts = store.after(db, OWNER)
            match chance.randrange(8):
                case 0 | 1:
                    texts.append((f"{one} depends on {other}.", None, f"item-{step}"))
                    held.append(stored(*texts[-1]))
                    hold(index, held)
                case 2 if texts:
                    del texts[0], held[0]
                    hold(index, held)
                case 3:
                    relation = chance.choice([store.SAME_AS, store.DISTINCT_FROM])
                    store.add(db, OWNER, [alias_fact(one, relation, other)])
                case 4:
                    link = chance.choice([(), ("depends_on", other)])
                    store.add(db, OWNER, [retraction_fact("Wrong.", one, *link)])
                case 5:
                    fact_writer.declare(
                        db, OWNER, fact_writer.link_facts(one, "owns", other, 1, "")
                    )
                case _ if facts:
                    store.delete(db, OWNER, [chance.choice(facts)])
            index.catch_up(db)
            fresh = Index(OWNER)
            hold(fresh, [stored(*text) for text in texts])
            fresh.catch_up(db)
            assert shape(index) == shape(fresh), step
