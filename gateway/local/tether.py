"""Runs a command for as long as standard input stays open, then ends its whole process group.

    python tether.py GRACE_SECONDS FILE_TO_REMOVE COMMAND...

The kernel closes the launcher's end of the pipe however the launcher ends, so nothing outlives it,
even after `kill -9`. The command writes to standard error; standard output gets its exit status.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path


def main(grace: str, file_to_remove: str, *command: str) -> None:
    # The command inherits the launcher's listening socket and lock.
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, close_fds=False)

    def stop_when_let_go() -> None:
        os.read(0, 1)
        child.terminate()
        try:
            child.wait(float(grace))
        except subprocess.TimeoutExpired:  # Cognee ignores TERM while it waits on a provider.
            child.kill()

    threading.Thread(target=stop_when_let_go, daemon=True).start()
    status = child.wait()
    with contextlib.suppress(OSError):
        if file_to_remove:
            Path(file_to_remove).unlink()
    with contextlib.suppress(OSError):
        os.write(1, str(status).encode())
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main(*sys.argv[1:])
