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
_BATCH_TOKENS = 1024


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
        # Idle threads would spin on the cores that Cognee needs next.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            str(files / model_files.WEIGHTS), options, providers=["CPUExecutionProvider"]
        )

    def embed(self, texts: list[str]) -> Vectors:
        """A unit vector for each text: the mean over all of its tokens."""
        windows = [(row, ids) for row, text in enumerate(texts) for ids in self._windows(text)]
        windows.sort(key=lambda window: -len(window[1]))  # like lengths need little padding
        sums = np.zeros((len(texts), model_files.DIMENSIONS), dtype=np.float32)
        start = 0
        while start < len(windows):
            batch = windows[start : start + _BATCH_TOKENS // len(windows[start][1])]
            np.add.at(sums, [row for row, _ in batch], self._token_sums([ids for _, ids in batch]))
            start += len(batch)
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums

    def _windows(self, text: str) -> list[list[int]]:
        encodable = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        first, *ids, last = self._tokenizer.encode(encodable).ids
        step = _WINDOW - 2
        return [[first, *ids[at : at + step], last] for at in range(0, len(ids) or 1, step)]

    def _token_sums(self, windows: list[list[int]]) -> Vectors:
        ids = np.zeros((len(windows), len(windows[0])), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, window in enumerate(windows):
            ids[row, : len(window)] = window
            mask[row, : len(window)] = 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums: Vectors = np.einsum("wtd,wt->wd", self._session.run(None, feed)[0], mask)
        return sums
