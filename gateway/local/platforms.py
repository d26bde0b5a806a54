"""Where the compiled libraries of Cognee and of the embedding model are published."""

import platform
import re
import sys
from dataclasses import dataclass
from typing import Self

from gateway.errors import SetupError

_OLDEST_GLIBC = (2, 28)
_MACOS_13 = 22  # its Darwin kernel; Python can misreport the version of macOS itself
_OWN_COGNEE = (
    "Use compose.yaml, or start Cognee yourself and run `g6-gateway login` and `g6-gateway serve`."
)


@dataclass(frozen=True)
class Platform:
    """`version` is that of glibc on Linux, empty if there is none, and of Darwin on macOS."""

    system: str
    machine: str
    version: tuple[int, ...]
    python: tuple[int, int]

    @classmethod
    def current(cls) -> Self:
        system, version = platform.system(), platform.release()
        if system == "Linux":
            library, version = platform.libc_ver()
            version = version if library == "glibc" else ""
        numbers = tuple(map(int, re.findall(r"\d+", version)))
        return cls(system, platform.machine(), numbers, sys.version_info[:2])

    def check_cognee(self) -> None:
        if where := self._unsupported():
            raise SetupError(
                f"Cognee cannot be installed on {where}: libraries that it needs have no build "
                f"there. {_OWN_COGNEE}"
            )

    def check_embeddings(self) -> None:
        if where := self._unsupported():
            raise SetupError(f"The bundled embedding model cannot run on {where}. {_OWN_COGNEE}")
        if self.python >= (3, 15):
            raise SetupError(
                "The bundled embedding model needs ONNX Runtime, which has no build for Python "
                "3.15 or later. Install g6-gateway with Python 3.11 to 3.14, or name your own "
                "embedding model in $G6_HOME/cognee.env."
            )

    def _unsupported(self) -> str | None:
        if self.system == "Darwin":
            if self.machine != "arm64":
                return "an Intel Mac, or with a Python built for one"
            if self.version[0] < _MACOS_13:
                return "macOS 12 or earlier"
            # On later Pythons, Cognee is given Python 3.13.
            if self.version[0] == _MACOS_13 and self.python == (3, 14):
                return "macOS 13 with Python 3.14 (3.11 to 3.13 will do)"
            return None
        if self.system != "Linux" or self.machine not in ("x86_64", "aarch64"):
            return f"{self.system} for {self.machine}"
        return "Linux without glibc 2.28 or later" if self.version < _OLDEST_GLIBC else None
