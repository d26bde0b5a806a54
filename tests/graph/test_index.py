import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.documents.extraction import extract
from gateway.graph import fact_writer
from gateway.graph.cognee_part import DrawnEntity, DrawnLink
from gateway.graph.elements import sources_of
from gateway.graph.index import Index
from gateway.store import graph as store
from gateway.store.migrations import migrate
from tests.support.texts import stored

OWNER = store.Owner("dataset", "notes")
names = st.sampled_from(["Ada", "ADA", "Bob", "Cy", "Ada Berg", "Ada Lund", "Atlas", "Atlas app"])
sources = st.sampled_from(["", "x", "y"])
properties = st.dictionaries(st.sampled_from("pq"), st.integers(0, 2))
changes = st.one_of(
    st.tuples(st.just("entity"), names, st.sampled_from(["tool", "person"]), properties, sources),
    st.tuples(st.just("link"), names, st.just("owns"), names, st.integers(1, 3), sources),
    st.tuples(st.just("text"), names, names, sources),
    st.tuples(st.just("forget"), sources),
    st.tuples(st.sampled_from(["read", "read", "drop"])),
)


def database():
    db = sqlite3.connect(":memory:")
    migrate(db)
    return closing(db)


def drawn():
    index = Index(OWNER)
    index.hold_items([stored("Bob calls atlas. Cy Lund owns the Atlas service.", item_id="i")])
    index.draw([DrawnEntity("1", "ada"), DrawnEntity("2", "bob")], [DrawnLink("1", "owns", "2")])
    return index


def picture(index):
    nodes = {n.id: (n.label, n.type, n.properties, sources_of(n)) for n in index.nodes.values()}
    links = sorted((x.start, x.end, x.weight, index.support(x).status) for x in index.links())
    assert len(links) == index.link_count
    assert all(x in index.nodes[x.end].links for x in index.links())
    return nodes, links, index.link_count, len(index.corpus)


def apply(db, kind, *given):
    if kind == "entity":
        fact_writer.declare(db, OWNER, [fact_writer.entity_fact(*given)])
    elif kind == "link":
        fact_writer.declare(db, OWNER, fact_writer.link_facts(*given))
    elif kind == "text":
        text = f"{given[0]} owns {given[1]}."
        fact_writer.store_extraction(db, OWNER, given[2], extract(text), text)
    elif kind == "forget":
        store.delete(db, OWNER, store.of_source(db, OWNER, *given))
    elif kind == "drop":
        store.delete_graph(db, OWNER)


@pytest.mark.slow
@settings(deadline=None, derandomize=True, max_examples=300)
@given(st.lists(changes, max_size=20))
def test_catching_up_gives_what_loading_afresh_does(history):
    following, afresh = drawn(), drawn()
    with database() as db:
        for change in history:
            apply(db, *change)
            if change == ("read",):
                following.catch_up(db)
        following.catch_up(db)
        afresh.catch_up(db)
    assert picture(following) == picture(afresh)


def test_an_index_further_behind_than_the_log_reaches_is_still_right():
    index = drawn()
    with database() as db:
        apply(db, "entity", "Bob", "person", {}, "y")
        apply(db, "entity", "Cy", "person", {}, "x")
        index.catch_up(db)
        apply(db, "forget", "x")
        for number in range(600):
            apply(db, "entity", "Bob", "person", {"n": number}, "y")
        index.catch_up(db)
    assert index.named("cy") == []
    assert index.named("bob")[0].properties == {"n": 599}


def test_the_latest_property_wins_whichever_source_writes_next():
    index = drawn()
    with database() as db:
        for values, source in (({"a": 1}, "x"), ({"a": 2}, "y"), ({"b": 3}, "x")):
            apply(db, "entity", "Ada", "person", values, source)
        index.catch_up(db)
    assert index.named("ada")[0].properties == {"a": 2, "b": 3}


def test_a_spelling_that_is_forgotten_leaves_the_id():
    with database() as db:
        index = Index(OWNER)
        apply(db, "link", "Web", "owns", "ledger-db", 1, "x")
        apply(db, "link", "Job", "owns", "ledger db", 1, "y")
        index.catch_up(db)
        apply(db, "forget", "x")
        index.catch_up(db)
    assert [(link.start, link.end) for link in index.links()] == [("name:job", "name:ledger db")]


def test_an_entity_takes_the_id_that_cognee_gives_it_later():
    with database() as db:
        index = Index(OWNER)
        apply(db, "link", "Heron", "owns", "Kafka", 1, "")
        index.catch_up(db)
    index.draw([DrawnEntity("1", "heron")], [])
    assert [(link.start, link.end) for link in index.links()] == [("1", "name:kafka")]
    assert set(index.nodes) == {"1", "name:kafka"}


def test_pages_with_one_title_keep_their_own_ids_as_they_arrive():
    index, items = Index(OWNER), []
    for text, source in [
        ("Setup depends on Redis.", "n.txt"),
        ("# Setup\n\nRun it.", "billing/install.md"),
        ("# Setup\n\nSee [[Stripe]].", "shop/setup.md"),
    ]:
        items.append(stored(text, source, source))
        index.hold_items(items)
        index.draw([], [])
    assert len(picture(index)[1]) == 2


def test_a_link_can_be_drawn_later_from_an_entity_that_nothing_held():
    index, entities = Index(OWNER), [DrawnEntity("1", "ada", by_rule=True), DrawnEntity("2", "bob")]
    index.draw(entities, [])
    index.draw(entities, [DrawnLink("1", "owns", "2")])
    assert [(link.start, link.end) for link in index.links()] == [("1", "2")]


def test_a_drawn_link_between_two_like_spellings_is_no_loop():
    index = Index(OWNER)
    index.draw(
        [DrawnEntity("1", "bo li"), DrawnEntity("2", "boli")], [DrawnLink("1", "knows", "2")]
    )
    assert [(link.start, link.end) for link in index.links()] == [("1", "2")]


def test_a_plural_joins_its_singular_when_that_comes_later():
    index = Index(OWNER)
    for text in ("Ada owns the Build Runners.", "The Build Runner calls Redis."):
        index.add_items([stored(text, item_id=text)])
        index.draw_more([], [])
    assert index.named("Build Runners") == index.named("Build Runner")


ENTITIES = dict(zip("1234567", ["ada", "ada", "bo li", "boli", "atlas", "Ada", "cy"], strict=True))
ids = st.sampled_from(sorted(ENTITIES))
additions = st.tuples(
    st.tuples(names, names),
    st.dictionaries(ids, st.sampled_from([None, "person", "tool"]), max_size=3),
    st.lists(st.tuples(ids, ids), max_size=3),
)


@pytest.mark.slow
@settings(deadline=None, derandomize=True, max_examples=300)
@given(st.lists(additions, max_size=5), st.booleans())
def test_drawing_more_gives_what_drawing_it_all_does(history, whole):
    following, afresh, texts, entities, links = Index(OWNER), Index(OWNER), [], {}, []
    for (owner, owned), types, pairs in history:
        texts.append((f"{owner} owns {owned}.", None, f"item-{len(texts)}"))
        more = {n: DrawnEntity(n, ENTITIES[n], kind, by_rule=n == "7") for n, kind in types.items()}
        entities |= more
        linked = [DrawnLink(a, "knows", b) for a, b in pairs if {a, b} <= entities.keys()]
        links += linked
        following.add_items([stored(*texts[-1])])
        if whole:
            following.draw(list(entities.values()), links)
        else:
            following.draw_more(more.values(), linked)
    afresh.hold_items([stored(*text) for text in texts])
    afresh.draw(list(entities.values()), links)
    assert picture(following) == picture(afresh)
    assert following.corpus.known.keys == afresh.corpus.known.keys


def test_a_short_name_is_parted_from_its_long_one_when_a_second_is_declared():
    following, afresh = Index(OWNER), Index(OWNER)
    with database() as db:
        apply(db, "text", "Ada", "Heron service", "")
        apply(db, "text", "Heron", "Redis", "")
        following.catch_up(db)
        assert following.named("Heron") == following.named("Heron service")
        apply(db, "entity", "Heron cluster", "tool", {}, "")
        following.catch_up(db)
        afresh.catch_up(db)
    assert following.named("Heron") != following.named("Heron service")
    assert picture(following) == picture(afresh)
