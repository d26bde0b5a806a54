import hashlib
import uuid

import pytest

from gateway.gate.credentials import credential_in

BODY = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6uX9b"


# Joined here so that secret scanners do not take this file for a leak.
@pytest.mark.parametrize(
    "parts",
    [
        ("-----BEGIN OPENSSH ", "PRIVATE KEY-----"),
        ("-----BEGIN ", "PRIVATE KEY-----"),
        ("AKIA", "A1B2C3D4E5F6G7H8"),
        ("ghp_", BODY),
        ("xoxb-", "1234567890-abcdef"),
        ("sk-", BODY),
        ("sk-proj-", BODY),
        ("sk-ant-api03-", BODY),
        ("sk_live_", BODY),
        ("AIza", BODY),
        ("eyJhbGciOiJIUzI1NiJ9", ".eyJzdWIiOiIxIn0.", BODY),
        ("postgres://app:", "s3cr3tpw@db/app"),
        ("g6k_", BODY, "abc"),
    ],
)
def test_common_formats_are_spotted(parts):
    assert credential_in(f"Use KEY={''.join(parts)} for now.", None)


def test_the_cognee_token_is_spotted_although_it_looks_like_a_hash():
    token = hashlib.sha256(b"token").hexdigest()
    assert credential_in(f"It is {token}.", token) == "the Cognee token"


@pytest.mark.parametrize(
    "text",
    [
        "The token manager rotates the secret key; the password policy is strict.",
        f"Item {uuid.UUID(int=2**100)} has hash {hashlib.sha256(b'').hexdigest()}.",
        "See risk-assessment-for-the-2024-billing-migration-plan.",
        "It is task-1234567890123456789012345678901234.",
        "sk-learn-is-what-some-people-call-the-scikit-learn-package",
        "-----BEGIN PUBLIC KEY-----",
        "Connect to postgres://user:password@host/db or http://localhost:8000/a@b.",
        "Send Authorization: Bearer YOUR_TOKEN_GOES_HERE_PLEASE with each call.",
    ],
)
def test_prose_ids_and_hashes_pass(text):
    assert credential_in(text, "token") is None
