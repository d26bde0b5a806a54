"""Spots text that looks like a credential. Only formats with a marker of their own count, so
that prose, UUIDs and hashes pass."""

import re
from urllib.parse import unquote

from gateway.computing import paced

# A pattern that starts with fixed characters is searched for many times faster than a choice.
_FORMATS = {
    "a private key": [
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----",
        r"PuTTY-User-Key-File-\d:",
        r"AGE-SECRET-KEY-1[A-Z0-9]{50}",
    ],
    "an AWS key": [
        r"A[KS]IA[A-Z0-9]{16}\b",
        r"_(?i:(?<=aws_)secret_access_key)\W{1,5}[\w/+]{40}",
    ],
    "a GitHub token": [r"gh[pousr]_[A-Za-z0-9]{30}", r"github_pat_\w{22}"],
    "a GitLab token": [r"glpat-[\w-]{20}"],
    "a Slack token": [
        r"xox[abeprs]-[\w-]{10}",
        r"hooks\.slack\.com/services/T\w{1,20}/B\w{1,20}/\w{20}",
    ],
    "a Google key": [r"AIza[\w-]{35}", r"ya29\.[\w-]{30}", r"GOCSPX-[\w-]{20}"],
    "an API key": [
        r"sk-(?<![\w-]sk-)(?:[A-Za-z0-9]{32}|(?=[\w-]{0,60}[A-Z0-9]{2})[\w-]{32})",
        r"k_(?<=[sr]k_)(?:live|test)_[A-Za-z0-9]{16}",
        r"hf_[A-Za-z0-9]{30}",
        r"npm_[A-Za-z0-9]{36}",
        r"pypi-AgE[\w-]{40}",
        r"SG\.[\w-]{22}\.[\w-]{43}",
        r"AccountKey=[\w/+]{60}",
    ],
    "a JSON Web Token": [r"eyJ(?<![\w-]eyJ)[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8}"],
    "a bearer token": [r"[Aa]uthorization: ?(?:Bearer|Basic) (?=\S{0,40}\d)[\w.~+/-]{20}"],
    "a password in a URL": [
        r"://[^\s/:@]{1,64}:(?![$<{*]|(?i:pass(?:word)?|secret)@)[^\s/@]{4,128}@\w"
    ],
    "a gateway client key": [r"g6k_[\w-]{40}"],
}
_PATTERNS = [(name, re.compile(one, re.ASCII)) for name, forms in _FORMATS.items() for one in forms]
_SECRET_IN_ADDRESS = re.compile(
    r"://[^\s/@]*:[^\s/@]*@|://[^\s/@]{16,}@"
    r"|(?:token|key|secret|pass(?:word|wd)?|pwd|sig(?:nature)?|credentials?|auth)=[^\s&]{6}",
    re.IGNORECASE,
)

# A shorter "token", as people make up when sign-in is off, would match ordinary words.
MIN_TOKEN_LENGTH = 8


def credential_in(text: str, token: str | None) -> str | None:
    """What kind of credential the text seems to hold, in words that do not echo it."""
    if token and len(token) >= MIN_TOKEN_LENGTH and token in text:
        return "the Cognee token"
    return next((name for name, pattern in paced(_PATTERNS) if pattern.search(text)), None)


def is_unfit_to_log(label: str, token: str | None) -> bool:
    """Stricter than `credential_in`, since leaving a label out of a log holds no request up."""
    spellings = {label, unquote(label)}
    return any(credential_in(one, token) or _SECRET_IN_ADDRESS.search(one) for one in spellings)
