"""Serves Cognee on a socket that the launcher already holds. Run by Cognee's own interpreter.

python cognee_server.py LISTENING_SOCKET [bundled-extractor] [bundled-embeddings]
"""

import gc
import importlib.util
import socket
import sys
from pathlib import Path
from types import ModuleType

_YOUNG_OBJECTS = 50_000  # Python's own 700 has a build collecting all the time


def main(descriptor: str, *bundled: str) -> None:
    import uvicorn

    _plain_tracebacks()
    # The import makes millions of objects that live for ever: no collection need visit them.
    gc.disable()
    app = importlib.import_module("cognee.api.client").app
    _sibling("stoppable_builds").install(app)
    app = _sibling("cognee_tuning").tuned(
        app,
        bundled_extractor="bundled-extractor" in bundled,
        bundled_embeddings="bundled-embeddings" in bundled,
    )
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    gc.enable()
    config = uvicorn.Config(app, access_log=False, timeout_keep_alive=75)
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])


def _sibling(name: str) -> ModuleType:
    """By its path, since this interpreter does not have the `gateway` package."""
    spec = importlib.util.spec_from_file_location(name, Path(__file__).with_name(f"{name}.py"))
    assert spec and spec.loader
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _plain_tracebacks() -> None:
    """Drawing one error in Rich's boxes holds up the whole server for seconds."""
    styles = vars(importlib.import_module("structlog.dev"))
    styles["RichTracebackFormatter"] = lambda **_: styles["plain_traceback"]


if __name__ == "__main__":
    main(*sys.argv[1:])
