"""A stand-in for the bundled embedder, which can be slow or fail."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from gateway.launch_record import LaunchedEmbedder, LaunchedModels, LaunchRecord
from gateway.local.provider import create_provider


@contextmanager
def launched_embedder(home, cognee_url, embed):
    """Serves `embed`, and leaves the record of it in `home` as `up` does."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        models = LaunchedModels(
            extraction="x", embeddings="y", bundled_extractor=False, writes_answers=False
        )
        embedder = LaunchedEmbedder(model="one", port=listener.getsockname()[1], key="key")
        record = LaunchRecord(cognee_url=cognee_url, models=models, embedder=embedder)
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / "launch.json").write_text(record.model_dump_json())
        app = create_provider("key", embed)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield record
        finally:
            server.should_exit = True
            thread.join()
