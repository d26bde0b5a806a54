import gc
import weakref

import pytest

from gateway import garbage_collection
from gateway.garbage_collection import Collector, loading_to_keep
from gateway.graph.cognee_part import DrawnEntity, DrawnLink
from gateway.graph.index import Index
from gateway.store.graph import Owner
from tests.support.gateway import eventually
from tests.support.texts import stored


def test_only_what_a_large_load_made_is_left_out_of_collections(request):
    request.addfinalizer(gc.unfreeze)
    for count, is_watched in ((1000, True), (300_000, False)):
        with loading_to_keep():
            made = [[] for _ in range(count)]
        assert any(one is made for one in gc.get_objects()) == is_watched


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.mark.parametrize(("thaw_after", "is_freed"), [(3600, False), (0, True)])
def test_what_survived_a_slow_collection_is_left_out_until_the_thaw(
    request, monkeypatch, thaw_after, is_freed
):
    request.addfinalizer(gc.unfreeze)
    monkeypatch.setattr(garbage_collection, "_SLOW_SECONDS", 0)
    monkeypatch.setattr(garbage_collection, "_COLLECTIONS_BEFORE_A_FULL_ONE", 0)
    monkeypatch.setattr(garbage_collection, "_THAW_AFTER_SECONDS", thaw_after)
    collector, cycle = Collector(), Cycle()
    watched = weakref.ref(cycle)
    collector.tick()
    del cycle
    collector.tick()
    assert (watched() is None) == is_freed


def test_a_refused_request_is_freed_without_the_collector(request, gateway):
    def held():
        return sum(type(one) is list and len(one) == 12_345 for one in gc.get_objects())

    request.addfinalizer(gc.enable)
    gc.collect()
    gc.disable()
    assert gateway.post("/v1/graph/import", relationships=[{}] * 12_345).code == "GATEWAY_INVALID"
    eventually(lambda: not held())


def test_an_index_is_freed_without_the_collector(request):
    texts = [stored("Zebulon Quill owns Atlas. Quill calls Redis.", item_id="i")]
    request.addfinalizer(gc.enable)
    gc.collect()
    gc.disable()
    index = Index(Owner("dataset", "notes"))
    index.hold_items(texts)
    index.draw([DrawnEntity("1", "ada"), DrawnEntity("2", "bob")], [DrawnLink("1", "owns", "2")])
    del index, texts
    assert gc.collect() == 0
