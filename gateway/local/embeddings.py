"""Sentence embeddings on the CPU."""

import os
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from gateway.local import model_files

Vectors = NDArray[np.float32]

# The length the model was trained for. A longer text is read in windows, so that its end counts.
_WINDOW = 256
# Far beyond any chunk; it bounds the work that one enormous query can cause.
_MAX_CHARACTERS = 50_000


class Embedder:
    def __init__(self, folder: Path) -> None:
        # ONNX Runtime reports to Microsoft unless this is set before it loads; its API is too late.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        # Last, so that an ONNX Runtime in the gateway's own environment is preferred.
        sys.path.append(str(model_files.packages(folder)))
        import onnxruntime  # type: ignore[import-untyped]

        files = model_files.snapshot(folder)
        tokenizer = Tokenizer.from_file(str(files / model_files.TOKENIZER))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        # Several texts at once, a thread each, cost less than several threads on one text.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            str(files / model_files.WEIGHTS), options, providers=["CPUExecutionProvider"]
        )

    def embed(self, texts: list[str]) -> Vectors:
        """A unit vector for each text: the mean over all of its tokens."""
        sums = np.stack([np.sum([*map(self._token_sum, self._windows(t))], axis=0) for t in texts])
        vectors: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return vectors

    def _windows(self, text: str) -> list[list[int]]:
        encodable = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        first, *ids, last = self._tokenizer.encode(encodable).ids
        step = _WINDOW - 2
        return [[first, *ids[at : at + step], last] for at in range(0, len(ids) or 1, step)]

    def _token_sum(self, window: list[int]) -> Vectors:
        # Never in a batch: the model scales its 8-bit numbers to the whole of its input, so a
        # text's vector would depend on its neighbours. Only the shortest texts would be quicker.
        ids = np.array([window], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        total: Vectors = self._session.run(None, feed)[0][0].sum(axis=0)
        return total
