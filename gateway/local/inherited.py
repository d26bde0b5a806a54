"""What a child may see of the person's environment. An API key is never among it."""

import os

_SYSTEM = ("PATH", "LANG", "TZ", "TMPDIR", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_PYTHON = ("HOME", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


def for_cognee() -> dict[str, str]:
    return _pick((*_SYSTEM, *_CERTIFICATES), prefixes=("LC_",)) | _NO_TELEMETRY


def for_own_modules() -> dict[str, str]:
    """For this interpreter, which must find the `gateway` package again."""
    return for_cognee() | _pick(_PYTHON)


def for_downloads() -> dict[str, str]:
    """For installing: mirrors, proxies and caches as the person set them up."""
    names = (*_PROXIES, "NETRC", "HF_ENDPOINT")
    environment = for_own_modules() | _pick(names, prefixes=("UV_", "HF_HUB_", "XDG_"))
    # uv does not read pip's settings.
    mirror = os.environ.get("PIP_INDEX_URL")
    if mirror and not {"UV_DEFAULT_INDEX", "UV_INDEX_URL"} & environment.keys():
        environment["UV_DEFAULT_INDEX"] = mirror
    return environment


def _pick(names: tuple[str, ...], prefixes: tuple[str, ...] = ()) -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name.upper() in names or name.startswith(prefixes)
    }
