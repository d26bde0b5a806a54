"""Decides whether an address is this machine, without asking DNS."""

import ipaddress
import re
from dataclasses import dataclass
from functools import lru_cache

from gateway.errors import NotLocal

# Stricter than a URL parser on purpose: parsers disagree about the forms that this leaves out.
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>localhost|[0-9.]+|\[[0-9a-f:]+\])"
    r"(?::(?P<port>[0-9]{1,5}))?(?P<path>(?:/[\w~-][\w.~-]*)*)/?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    path: str

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}{self.path}"


def local_address(url: str) -> Address:
    match = _URL.fullmatch(url.strip())
    if match:
        scheme, host = match["scheme"].lower(), match["host"].lower().strip("[]")
        port = int(match["port"] or (443 if scheme == "https" else 80))
        if is_loopback(host) and 0 < port < 65536:
            return Address(scheme, host, port, match["path"])
    # The address is not echoed: one with userinfo holds a password.
    raise NotLocal(
        "G6_COGNEE_URL must be http(s)://HOST:PORT with HOST in 127.0.0.0/8, [::1] or localhost, "
        "and no user name, query or fragment. Nothing was resolved or contacted."
    )


@lru_cache(maxsize=8)
def same_server(one: str, other: str) -> bool:
    """Whether two URLs are spellings of one local address."""
    try:
        first, second = local_address(one), local_address(other)
    except NotLocal:
        return False
    hosts = {first.host, second.host}
    return first.port == second.port and (len(hosts) == 1 or "localhost" in hosts)


def is_loopback(host: str) -> bool:
    if host == "localhost":
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback if address.version == 4 else int(address) == 1
