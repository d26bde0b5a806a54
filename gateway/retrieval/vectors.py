"""The vectors of a text's snippets: how they are made, and how they are saved.

A vector gives away much of its text. So saved ones are masked with that text, as a reading is, and
mean nothing once it is gone. Each is saved under a digest of what it was made from, so after an
upgrade that cuts a text differently, only the snippets that changed are embedded again.
"""

import hashlib
import secrets
from collections.abc import Sequence
from itertools import islice
from pathlib import PurePosixPath

import msgspec
import numpy as np

from gateway.computing import paced
from gateway.documents.reading import Reading
from gateway.graph.saved_readings import masked
from gateway.retrieval.embedder import DIMENSIONS, EmbedderClient
from gateway.retrieval.snippet_index import Scores
from gateway.retrieval.snippets import snippets_of, words_of

# By digest. A byte for each dimension costs a cosine less than 0.001.
Vectors = dict[bytes, bytes]

_AT_ONCE = 32
_LONGEST_INPUT = 1000
_SALT, _CHECK, _DIGEST = 16, 16, 8
_DECODER = msgspec.msgpack.Decoder(Vectors)


def inputs_of(text: str, source: str | None, reading: Reading) -> list[str]:
    """What is embedded for each snippet: its words without markup, under its file and headings."""
    name = " ".join(PurePosixPath(source or "").parts[-2:]).rsplit(".", 1)[0]
    return [
        f"{name} > {snippet.section}\n{words_of(text, reading, snippet)}"[-_LONGEST_INPUT:]
        for snippet in paced(snippets_of(text, reading))
    ]


async def embed_missing(embedder: EmbedderClient, inputs: Sequence[str], known: Vectors) -> Vectors:
    """The vectors of just these inputs. New ones also go into `known`, as they are made."""
    by_digest = {_digest(one): one for one in inputs}
    missing = iter([digest for digest in by_digest if digest not in known])
    while batch := list(islice(missing, _AT_ONCE)):
        made = await embedder.embed([by_digest[digest] for digest in batch], background=True)
        known |= zip(batch, map(_quantised, made), strict=True)
    return {digest: known[digest] for digest in by_digest}


def matrix_of(inputs: Sequence[str], known: Vectors) -> Scores | None:
    """A unit vector for each input; None unless all are known."""
    rows = [known.get(_digest(one), b"") for one in inputs]
    if not all(rows):
        return None
    matrix = np.frombuffer(b"".join(rows), np.int8).reshape(-1, DIMENSIONS).astype(np.float32)
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1)
    return matrix


def sealed(vectors: Vectors, model: str, text: str) -> bytes:
    salt = secrets.token_bytes(_SALT)
    data = bytes(_CHECK) + msgspec.msgpack.encode(vectors)
    return salt + masked(data, salt + model.encode(), text)


def opened(saved: bytes | None, model: str, text: str) -> Vectors:
    """Empty if they were made from another text or by another model, or are damaged."""
    data = masked(saved[_SALT:], saved[:_SALT] + model.encode(), text) if saved else b""
    try:
        vectors = _DECODER.decode(data[_CHECK:]) if data[:_CHECK] == bytes(_CHECK) else {}
    except msgspec.DecodeError:
        return {}
    return {digest: one for digest, one in vectors.items() if len(one) == DIMENSIONS}


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=_DIGEST).digest()


def _quantised(vector: bytes) -> bytes:
    values = np.nan_to_num(np.frombuffer(vector, "<f4"))
    return bytes(np.round(values * (127 / (np.abs(values).max() or 1))).astype(np.int8))
