"""Serves Cognee on a socket that the launcher already holds. Run by Cognee's own interpreter.

python cognee_server.py LISTENING_SOCKET
"""

import gc
import importlib
import socket
import sys


def main(descriptor: str) -> None:
    import uvicorn

    _plain_tracebacks()
    # The import makes millions of objects that live for ever: no collection need visit them.
    gc.disable()
    app = importlib.import_module("cognee.api.client").app
    gc.freeze()
    gc.enable()
    config = uvicorn.Config(app, access_log=False, timeout_keep_alive=75)
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])


def _plain_tracebacks() -> None:
    """Drawing one error in Rich's boxes holds up the whole server for seconds."""
    styles = vars(importlib.import_module("structlog.dev"))
    styles["RichTracebackFormatter"] = lambda **_: styles["plain_traceback"]


if __name__ == "__main__":
    main(*sys.argv[1:])
