"""The embedding model's files. `python -m gateway.local.model_files FOLDER` downloads them."""

import sys
from pathlib import Path

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Pinned: vectors from another revision would not match those already stored.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# In 8 bits: twice as fast as onnx/model.onnx, and near enough to search the vectors that it made.
WEIGHTS, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"

_FILES = (TOKENIZER, "tokenizer_config.json", WEIGHTS)


def snapshot(folder: Path) -> Path:
    return _repository(folder) / "snapshots" / REVISION


def packages(folder: Path) -> Path:
    """Where ONNX Runtime is installed. It is compiled for one version of Python."""
    return folder / f"packages-{sys.implementation.cache_tag}"


def present(folder: Path) -> bool:
    return _main(folder).exists() and all((snapshot(folder) / name).exists() for name in _FILES)


def download(folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    for name in _FILES:
        hf_hub_download(REPOSITORY, name, revision=REVISION, cache_dir=folder, token=False)
    # Cognee sizes its chunks with this tokenizer, and asks the cache for it by branch.
    _main(folder).parent.mkdir(exist_ok=True)
    _main(folder).write_text(REVISION)


def _repository(folder: Path) -> Path:
    return folder / f"models--{REPOSITORY.replace('/', '--')}"


def _main(folder: Path) -> Path:
    return _repository(folder) / "refs" / "main"


if __name__ == "__main__":
    download(Path(sys.argv[1]))
