"""Shares the embedding model between builds, which can wait, and queries, which cannot."""

import asyncio
import hashlib
import os
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from gateway.local.embeddings import Vectors

Embed = Callable[[list[str]], Vectors]

_THREADS = 4  # each takes about 15 MB while it works


class EmbeddingQueue:
    def __init__(self, embed: Embed, cache_size: int) -> None:
        self._embed = embed
        self._cache = VectorCache(cache_size)
        self._queries = ThreadPoolExecutor(_THREADS, "query")
        self._passages = ThreadPoolExecutor(min(_THREADS, os.cpu_count() or 1), "passage")

    async def queries(self, texts: list[str]) -> Vectors:
        """Never from the cache, or a quick answer would show that someone had added that text."""
        return await asyncio.get_running_loop().run_in_executor(self._queries, self._embed, texts)

    async def passages(self, texts: list[str]) -> Vectors:
        """Each text is a task of its own, so that one long request uses every thread."""
        run = asyncio.get_running_loop().run_in_executor
        return np.stack(await asyncio.gather(*(run(self._passages, self._one, t) for t in texts)))

    def _one(self, text: str) -> Vectors:
        if (vector := self._cache.get(text)) is None:
            vector = self._embed([text])[0]
            self._cache.put(text, vector)
        return vector


class VectorCache:
    """The vectors used last. Cognee embeds a name again for every text that has it.

    It is never told that a text was forgotten, and a vector gives away much of its text. So it
    keeps no text, and masks each vector with its text, without which an entry is noise.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._salt = secrets.token_bytes(16)
        self._entries: OrderedDict[bytes, bytes] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, text: str) -> Vectors | None:
        key = self._stream(b"key", text, 16)
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return None
            self._entries.move_to_end(key)
        return np.frombuffer(self._masked(entry, text), np.float32)

    def put(self, text: str, vector: Vectors) -> None:
        key, entry = self._stream(b"key", text, 16), self._masked(vector.tobytes(), text)
        with self._lock:
            self._entries[key] = entry
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)

    def _masked(self, data: bytes, text: str) -> bytes:
        mask = self._stream(b"mask", text, len(data))
        return (int.from_bytes(data) ^ int.from_bytes(mask)).to_bytes(len(data))

    def _stream(self, use: bytes, text: str, size: int) -> bytes:
        encoded = text.encode(errors="surrogatepass")
        return hashlib.shake_256(self._salt + use + encoded).digest(size)
