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
    try:
        status = _run(command, float(grace))
    except OSError as error:
        print(error, file=sys.stderr, flush=True)
        status = 127  # as a shell reports a command that it cannot run
    with contextlib.suppress(OSError):
        if file_to_remove:
            Path(file_to_remove).unlink()
    with contextlib.suppress(OSError):
        os.write(1, str(status).encode())
    os.killpg(os.getpid(), signal.SIGKILL)


def _run(command: tuple[str, ...], grace: float) -> int:
    # The command inherits the launcher's listening socket and lock.
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, close_fds=False)

    def stop_when_let_go() -> None:
        os.read(0, 1)
        child.terminate()
        try:
            child.wait(grace)
        except subprocess.TimeoutExpired:  # Cognee ignores TERM while it waits on a provider.
            child.kill()

    # A service manager sends TERM to every process at once; the command still needs its time.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    threading.Thread(target=stop_when_let_go, daemon=True).start()
    return child.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
