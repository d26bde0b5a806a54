"""Listens, serves, and stops gracefully."""

import errno
import logging
import os
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import uvicorn

from gateway.cognee.address import is_loopback, local_address
from gateway.errors import NotLocal, SetupError
from gateway.garbage_collection import Collector
from gateway.gate.keys import keys_required
from gateway.http.app import create_app
from gateway.http.idle import KEEP_ALIVE_SECONDS, IdleConnections
from gateway.http.protocol import Protocol
from gateway.services import Services
from gateway.settings import Settings
from gateway.store.database import Database

log = logging.getLogger("gateway")

# Requests in flight get this long. A build that takes longer is on disk, and resumes.
SHUTDOWN_SECONDS = 10
_BACKLOG = 2048
_TICKS_A_SECOND = 10


def serve(
    settings: Settings,
    *,
    host: str = "127.0.0.1",
    uds: Path | None = None,
    on_ready: Callable[[], None] | None = None,
) -> None:
    """Returns after SIGINT or SIGTERM. A `host` beyond loopback needs a client key to exist."""
    _log_to_stderr()
    if not uds and not is_loopback(host):
        _require_client_keys(settings)
    with _unix_socket(uds) if uds else _tcp_socket(host, settings.gateway_port) as listener:
        app = create_app(settings, unix_socket=uds is not None)
        _warn_of_setup(app.state.services)
        where = uds or f"http://{f'[{host}]' if ':' in host else host}:{settings.gateway_port}"

        def announce() -> None:
            log.info("Serving on %s", where)
            if on_ready:
                on_ready()

        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            http=Protocol,
            ws="none",
            lifespan="on",
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        _Server(config, announce).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._announce = announce
        self._idle = IdleConnections()
        self._collector = Collector()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._announce()

    async def on_tick(self, counter: int) -> bool:
        self._collector.tick()
        if counter % _TICKS_A_SECOND == 0:
            self._idle.sweep(self.server_state.connections)
        return await super().on_tick(counter)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn's own raises the signal again afterwards, skipping our caller's cleanup."""
        with ExitStack() as handlers:
            for number in (signal.SIGINT, signal.SIGTERM):
                handlers.callback(signal.signal, number, signal.signal(number, self.handle_exit))
            yield


@contextmanager
def _tcp_socket(host: str, port: int) -> Iterator[socket.socket]:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    address = "127.0.0.1" if host == "localhost" else host
    try:
        listener = socket.create_server((address, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SetupError(
                f"Port {port} is in use, perhaps by another gateway. Stop that program, or choose "
                "another port with --port or G6_GATEWAY_PORT."
            ) from None
        raise SetupError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    with listener:
        # Accepted connections inherit it; asyncio's own loop would not set it on this socket.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield listener


@contextmanager
def _unix_socket(path: Path) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX) as listener:
        umask = os.umask(0o177)  # 0600 from the first moment
        try:
            _remove_if_stale(path)
            listener.bind(str(path))
        except OSError as error:
            cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror or error
            raise SetupError(f"Cannot listen on {path}: {cause}.") from None
        finally:
            os.umask(umask)
        try:
            listener.listen(_BACKLOG)
            yield listener
        finally:
            path.unlink(missing_ok=True)


def _remove_if_stale(path: Path) -> None:
    with socket.socket(socket.AF_UNIX) as probe:
        if path.is_socket() and probe.connect_ex(str(path)) == errno.ECONNREFUSED:
            path.unlink()


def _require_client_keys(settings: Settings) -> None:
    settings.create_home()
    with closing(Database(settings.database_file)) as database:
        if not keys_required(database.connection):
            raise SetupError("Serving beyond loopback needs a client key: `g6-gateway keys add`.")


def _warn_of_setup(services: Services) -> None:
    for warning in services.key_file.current().warnings:
        log.warning("%s", warning)
    try:
        local_address(services.settings.cognee_url)
    except NotLocal as refusal:
        log.warning("%s", refusal.reason)


def _log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    log.setLevel(logging.INFO)
