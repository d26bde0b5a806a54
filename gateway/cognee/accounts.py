"""Cognee's accounts and API keys, for `up` and `login`."""

from typing import Self

import httpx

from gateway.cognee.address import Address
from gateway.errors import CogneeMissing, CogneeReply, CogneeStatus, CogneeTimeout
from gateway.keyfile import fits_a_header

_KEY_NAME = "g6-gateway"


class Accounts:
    """Sends a password or token only after `/health`, asked without one, answered as Cognee."""

    def __init__(self, address: Address, timeout: float = 60) -> None:
        self._url = address.url
        self._version: str | None = None
        # Some resolvers let `localhost` name another machine.
        host = "127.0.0.1" if address.host == "localhost" and address.scheme == "http" else None
        self._client = httpx.Client(
            base_url=httpx.URL(address.url).copy_with(host=host or address.host),
            timeout=timeout,
            trust_env=False,
            follow_redirects=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def version(self) -> str:
        if self._version is None:
            reply = self._send(self._client.build_request("GET", "/health"))
            status, version = _field(reply, "status"), _field(reply, "version")
            if status == "not ready":
                raise CogneeStatus(f"Cognee at {self._url} says that it is not ready.")
            if not (reply.is_success and status == "ready" and version and _field(reply, "health")):
                raise CogneeReply(
                    f"What answers at {self._url} is not Cognee, so no credential was sent. "
                    "Check G6_COGNEE_URL."
                )
            self._version = version
        return self._version

    def accepts(self, token: str) -> bool:
        if not fits_a_header(token):
            return False
        # One value in both headers works as either an API key or a login token.
        headers = {"X-Api-Key": token, "Authorization": f"Bearer {token}"}
        reply = self._call(self._client.build_request("GET", "/api/v1/datasets", headers=headers))
        if reply.status_code in (401, 403):
            return False
        _expect_success(reply, "check the token")
        return True

    def register(self, email: str, password: str) -> bool:
        """Whether the account is new."""
        account = {"email": email, "password": password}
        reply = self._call(
            self._client.build_request("POST", "/api/v1/auth/register", json=account)
        )
        if _field(reply, "detail") == "REGISTER_USER_ALREADY_EXISTS":
            return False
        _expect_success(reply, "make the account", "Check the e-mail address and the password.")
        return True

    def make_api_key(self, email: str, password: str) -> str:
        """A key lasts; a login token dies within the hour."""
        headers = {"Authorization": f"Bearer {self._log_in(email, password)}"}
        reply = self._call(
            self._client.build_request(
                "POST", "/api/v1/auth/api-keys", json={"name": _KEY_NAME}, headers=headers
            )
        )
        _expect_success(reply, "make an API key", "An account may hold only ten.")
        return _credential(reply, "key")

    def _log_in(self, email: str, password: str) -> str:
        form = {"username": email, "password": password}
        reply = self._call(self._client.build_request("POST", "/api/v1/auth/login", data=form))
        if _field(reply, "detail") == "LOGIN_BAD_CREDENTIALS":
            raise CogneeStatus(f"Cognee refused the password for {email}, or has no such account.")
        _expect_success(reply, "log in")
        return _credential(reply, "access_token")

    def _call(self, request: httpx.Request) -> httpx.Response:
        self.version()
        return self._send(request)

    def _send(self, request: httpx.Request) -> httpx.Response:
        try:
            return self._client.send(request)
        except httpx.ConnectError:
            raise CogneeMissing(
                f"Nothing answers at {self._url}. Start your Cognee or set G6_COGNEE_URL; "
                "or run `g6-gateway up`, which starts one."
            ) from None
        except httpx.TimeoutException:
            raise CogneeTimeout(f"Cognee at {self._url} did not answer in time.") from None
        except httpx.HTTPError:
            raise CogneeReply(f"The reply from {self._url} was cut short or not HTTP.") from None
        finally:
            self._client.cookies.clear()


def _field(reply: httpx.Response, name: str) -> str | None:
    try:
        body = reply.json()
    except ValueError:
        return None
    value = body.get(name) if isinstance(body, dict) else None
    return value if isinstance(value, str) else None


def _expect_success(reply: httpx.Response, action: str, hint: str = "") -> None:
    # The body is left out: Cognee's validation errors echo the request, password and all.
    if not reply.is_success:
        advice = f" {hint}" if hint and reply.status_code in (400, 422) else ""
        raise CogneeStatus(f"Cognee answered {reply.status_code} when asked to {action}.{advice}")


def _credential(reply: httpx.Response, name: str) -> str:
    value = _field(reply, name)
    if not value or not fits_a_header(value):
        raise CogneeReply(f"Cognee's reply holds no usable `{name}`.")
    return value
