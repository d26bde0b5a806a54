"""The bundled embedding model for a gateway that has no Cognee, as `up` would give it one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import stand_in_model
from benchmarks.harness import RUNTIME, Client, module_server
from gateway.launch_record import FILE_NAME, LaunchedEmbedder, LaunchedModels, LaunchRecord
from gateway.local.runtime import Runtime

MODEL = "bundled"


@contextmanager
def bundled_embedder(home: Path, cognee_url: str) -> Iterator[None]:
    runtime = Runtime(RUNTIME)
    runtime.install(print, cognee=False, model=True)
    with module_server(stand_in_model.__name__, str(runtime.models)) as provider:
        models = LaunchedModels(
            extraction="", embeddings=MODEL, bundled_extractor=True, writes_answers=False
        )
        embedder = LaunchedEmbedder(model=MODEL, port=provider.port, key=stand_in_model.KEY)
        record = LaunchRecord(cognee_url=cognee_url, models=models, embedder=embedder)
        (home / FILE_NAME).write_text(record.model_dump_json())
        yield


def wait_for_vectors(client: Client, user: str) -> None:
    while True:
        evidence = client.post("/v1/think", user=user, input="Is it all there?")["evidence"]
        ranking = next(entry for entry in evidence if entry["kind"] == "ranking")
        if not ranking["vectors_missing"] and ranking["words_only_because"] != "late":
            return
        time.sleep(1)
