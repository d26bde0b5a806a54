"""Has the bundled model embed what `think` was asked. It never fails a request."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from sqlite3 import Connection
from typing import TYPE_CHECKING

from gateway.conversation import passages
from gateway.conversation.documents import SPEAKER
from gateway.conversation.vector_maker import VectorMaker, missing
from gateway.retrieval.embedder import EmbedderClient, EmbedderFailed
from gateway.store import users
from gateway.store.database import Database
from gateway.store.users import User
from gateway.store.word_index import ENTRY, Kind, Partition, Reader
from gateway.text.languages import is_english
from gateway.text.terms import index_terms

if TYPE_CHECKING:
    from gateway.conversation.vectors import VectorCache

# Texts that were only just stored are worth a short wait. A whole history is not.
_MOST_AWAITED = 200
_MOST_NAMES = 8
_SHARE_OF_A_SPEAKER = 0.1  # of the turns; a rarer label is a caption, such as "Error: "
_CAPITALISED = re.compile(r"\b[A-Z]\w+")


@dataclass(frozen=True)
class QuestionVector:
    model: str
    vector: bytes
    stored: "VectorCache"


class QuestionEmbedder:
    def __init__(
        self, database: Database, embedder: EmbedderClient, maker: VectorMaker, timeout: float
    ) -> None:
        self._database = database
        self._embedder = embedder
        self._maker = maker
        self._timeout = timeout
        self._cache: VectorCache | None = None

    async def embed(self, name: str, question: str) -> QuestionVector | str:
        """Or why there is no vector: no_model, no_history, not_english, late or failed."""
        if (model := self._embedder.model) is None:
            return "no_model"
        if (user := users.find(self._database.connection, name)) is None:
            return "no_history"
        text, lacking = await self._database.read(partial(_prepare, user, model, question))
        if text is None:
            return "not_english"
        made = self._maker.wake(name) if lacking else None
        try:
            async with asyncio.timeout(self._timeout) as limit:
                (vector,) = await self._embedder.embed([text])
        except (EmbedderFailed, TimeoutError):
            return "late" if limit.expired() else "failed"
        if made and lacking <= _MOST_AWAITED:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(limit.when()):
                    await made.wait()
        from gateway.conversation.vectors import VectorCache  # `_prepare` has loaded NumPy

        self._cache = self._cache or VectorCache()
        return QuestionVector(model, vector, self._cache)

    def drop_cached_vectors(self) -> None:
        if self._cache:
            self._cache.clear()


def _prepare(user: User, model: str, question: str, db: Connection) -> tuple[str | None, int]:
    """What to embed, and how many of the user's texts have no vectors yet."""
    import numpy  # noqa: F401  # here, so that neither a start nor the event loop waits for it

    index = Reader(db, Partition(user.seq, Kind.INTERACTIONS))
    least = max(_SHARE_OF_A_SPEAKER * user.interactions, 1) * ENTRY.size
    text = passages.of_question(question, [user.name])
    speakers = [
        word
        for word in list(dict.fromkeys(_CAPITALISED.findall(text)))[:_MOST_NAMES]
        if len(index.entries([SPEAKER + term for term in index_terms(word)])) >= least
    ]
    # The model knows only English, and finds all texts in another language alike.
    if not is_english(text):
        return None, 0
    return passages.of_question(text, speakers), sum(missing(db, user, model).values())
