import asyncio
import threading

import numpy as np

from gateway.local.embedding_queue import EmbeddingQueue, VectorCache


def by_length(texts):
    return np.array([[len(text), 1] for text in texts], dtype=np.float32)


def test_a_query_is_answered_while_every_passage_is_stuck():
    go_on = threading.Event()

    def embed(texts):
        assert texts == ["query"] or go_on.wait(60)
        return by_length(texts)

    async def both():
        queue = EmbeddingQueue(embed, 0)
        builds = asyncio.gather(*(queue.passages(["x" * n]) for n in range(100)))
        await asyncio.sleep(0)
        assert (await queue.queries(["query"])).tolist() == [[5, 1]] and not builds.done()
        go_on.set()
        assert [vectors[0, 0] for vectors in await builds] == list(range(100))

    asyncio.run(both())


def test_a_passage_is_embedded_once_and_a_query_each_time():
    seen = []

    async def repeat():
        queue = EmbeddingQueue(lambda texts: seen.extend(texts) or by_length(texts), 10)
        await queue.passages(["billing"])
        again = await queue.passages(["\ud800", "billing"])
        assert again.tolist() == [[1, 1], [7, 1]]
        await queue.queries(["billing"])

    asyncio.run(repeat())
    assert seen == ["billing", "\ud800", "billing"]


def test_the_cache_drops_what_was_used_longest_ago():
    cache = VectorCache(2)
    for text in ("a", "b", "a", "c"):
        if cache.get(text) is None:
            cache.put(text, by_length([text])[0])
    assert [text for text in "abc" if cache.get(text) is not None] == ["a", "c"]


def test_the_cache_holds_neither_a_text_nor_its_vector():
    cache, vector = VectorCache(2), np.arange(1, 9, dtype=np.float32)
    cache.put("Zebulon is ill.", vector)
    held = b"".join(key + entry for key, entry in cache._entries.items())
    assert b"Zebulon" not in held and vector[:2].tobytes() not in held
    assert np.array_equal(cache.get("Zebulon is ill."), vector)
