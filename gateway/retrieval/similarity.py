"""How near in meaning each snippet is to the question, as a model has judged it."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log

import numpy as np

from gateway.graph.index import Index
from gateway.retrieval.snippet_index import Scores, SnippetIndex

# The bundled model seldom gives this cosine to a question and a text on another subject.
RELATED = 0.25
_RANKED = 400
# Cognee's chunks are long and its model may be any, so only their order is used. The nearest
# counts as this cosine, which is too little to bring in a snippet that has none of the words.
_NEAREST_CHUNK, _EACH_FURTHER, _TRUST_IN_CHUNKS = 0.24, 0.005, 0.5


@dataclass(frozen=True, slots=True)
class Similarity:
    cosines: Scores  # 0 where there is no vector
    trust: float  # from 0 to 1: how far it may take the place of the words

    @classmethod
    def of_chunks(
        cls, graph: Index, index: SnippetIndex, ranks: Mapping[tuple[str, str], int]
    ) -> "Similarity":
        """`ranks` are by the ids of an item and of its chunk."""
        cosines = np.zeros(len(index.snippets), dtype=np.float32)
        for item_id in {item_id for item_id, _ in ranks} & graph.items.keys():
            stored = graph.items[item_id]
            for number in index.spans[stored]:
                chunk_id = stored.chunk_at(index.snippets[number].end - 1) or ""
                if (rank := ranks.get((item_id, chunk_id))) is not None:
                    cosines[number] = _NEAREST_CHUNK - _EACH_FURTHER * rank
        return cls(cosines, _TRUST_IN_CHUNKS if ranks else 0)

    def nearness(self, highest: Scores) -> Scores:
        """1 for the nearest snippet, and less with each place after it. `highest` are the best
        cosines of every graph that is asked. A cosine alone says little: it varies by question."""
        nearness = np.zeros_like(self.cosines)
        if len(highest):
            numbers = np.flatnonzero(self.cosines >= highest[0])
            first = highest.searchsorted(self.cosines[numbers], "left")
            last = highest.searchsorted(self.cosines[numbers], "right")
            places = np.maximum(len(highest) - (first + last + 1) / 2, 0)  # equals share a place
            nearness[numbers] = self.trust * (1 - np.log1p(places) / log(_RANKED))
        return nearness


def highest(cosines: Scores) -> Scores:
    """The best few, lowest first."""
    cosines = cosines[cosines > 0]
    if len(cosines) > _RANKED:
        cosines = np.partition(cosines, -_RANKED)[-_RANKED:]
    return np.sort(cosines)
