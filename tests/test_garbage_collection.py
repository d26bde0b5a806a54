import gc

from gateway.garbage_collection import loading_to_keep
from gateway.graph.cognee_part import DrawnEntity, DrawnLink
from gateway.graph.index import Index
from gateway.store.graph import Owner
from tests.support.texts import stored


def test_only_what_a_large_load_made_is_left_out_of_collections(request):
    request.addfinalizer(gc.unfreeze)
    for count, is_watched in ((1000, True), (300_000, False)):
        with loading_to_keep():
            made = [[] for _ in range(count)]
        assert any(one is made for one in gc.get_objects()) == is_watched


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
