"""The process in which files are converted, one after another. `converter` starts and watches it.

A request is a line with the format, the size and the seconds allowed, and then the file's bytes.
The reply is one line of JSON.
"""

import faulthandler
import json
import os
import sys
from typing import cast

from gateway.documents.files.convert import convert
from gateway.documents.files.formats import Format, Unreadable

_GRACE_SECONDS = 10
_DEEPEST = 6000  # calls: a page that never closes its tags nests them by the hundred
_LONGEST_TEXT = 10_000_000


def main() -> None:
    # Whatever a library prints must not be taken for a reply.
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)
    sys.setrecursionlimit(_DEEPEST)
    while request := sys.stdin.buffer.readline():
        kind, size, seconds = request.decode().split()
        # This ends it even if its parent was killed, and is no longer watching.
        faulthandler.dump_traceback_later(float(seconds) + _GRACE_SECONDS, exit=True)
        reply = _reply(sys.stdin.buffer.read(int(size)), cast(Format, kind))
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), file=replies, flush=True)


def _reply(data: bytes, kind: Format) -> dict[str, object]:
    warnings: list[str] = []
    try:
        text = convert(data, kind, warnings)
    except Unreadable as error:
        return {"error": str(error)}
    except MemoryError:
        return {"error": "it unpacks to more than can be held in memory", "is_over_limit": True}
    if len(text) > _LONGEST_TEXT:
        return {"error": f"its text is over {_LONGEST_TEXT:,} characters", "is_over_limit": True}
    return {"text": text, "warnings": list(dict.fromkeys(warnings))}


if __name__ == "__main__":
    main()
