"""uvicorn's HTTP/1.1, amended for two kinds of request that ordinary clients send."""

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from gateway.errors import Invalid
from gateway.http.exchange import refuse_unread

_UNREADABLE = (
    "The request is not valid HTTP/1.1. Percent-encode any space or non-ASCII character in the "
    "URL, as `curl -G --data-urlencode` does, and keep the URL under 64 kB."
)


class Protocol(HttpToolsProtocol):
    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while True:
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserError:
                return self._refuse()
            except httptools.HttpParserUpgrade as stop:
                if self.parser.get_method() == b"CONNECT":
                    return self._refuse()
                data = self._head_without_upgrade() + data[stop.args[0] :]
                self.parser = httptools.HttpRequestParser(self)

    def _should_upgrade(self) -> bool:
        """Has uvicorn leave the request alone until it has been read again."""
        return True

    def _head_without_upgrade(self) -> bytes:
        """Java's client and `curl --http2` offer HTTP/2, and the parser then skips the body."""
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += (b"%s: %s" % header for header in self.headers if header[0] != b"upgrade")
        return b"\r\n".join(lines) + b"\r\n\r\n"

    def _refuse(self) -> None:
        """In an envelope, where uvicorn would answer in plain text."""
        response = refuse_unread(self.app_state["services"], Invalid(_UNREADABLE))
        headers = [*response.raw_headers, (b"connection", b"close")]
        head = b"".join(b"%s: %s\r\n" % header for header in headers)
        self.transport.write(STATUS_LINE[response.status_code] + head + b"\r\n" + response.body)
        self.transport.close()
