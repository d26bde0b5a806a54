import os
import subprocess
import sys
import uuid

import pytest

from gateway.cognee.accounts import Accounts
from gateway.cognee.address import local_address
from gateway.errors import SetupError
from gateway.local.credentials import load_credentials
from gateway.local.sign_in import ensure_key
from gateway.local.token_line import write_token, written_token

pytestmark = pytest.mark.cognee


@pytest.fixture
def accounts(real_cognee):
    with Accounts(local_address(real_cognee.url)) as accounts:
        yield accounts


@pytest.fixture
def files(tmp_path):
    credentials = load_credentials(tmp_path / "secrets.json")
    credentials.email = f"{uuid.uuid4().hex}@example.com"
    credentials.save(tmp_path / "secrets.json")
    return tmp_path / ".env", tmp_path / "secrets.json"


def test_one_key_is_made_and_used_again(accounts, files):
    key_file, _ = files
    assert ensure_key(accounts, *files) and not ensure_key(accounts, *files)
    token = written_token(key_file)
    key_file.unlink()
    assert ensure_key(accounts, *files) and written_token(key_file) == token


def test_someones_token_is_never_replaced(accounts, files, real_cognee):
    key_file, _ = files
    write_token(key_file, real_cognee.token)
    assert not ensure_key(accounts, *files)
    write_token(key_file, "for-another-cognee")
    with pytest.raises(SetupError, match="left as it is"):
        ensure_key(accounts, *files)
    assert written_token(key_file) == "for-another-cognee"


def test_our_own_key_is_replaced_once_cognees_data_is_gone(accounts, files):
    key_file, secrets_file = files
    load_credentials(secrets_file).model_copy(update={"api_key": "old"}).save(secrets_file)
    write_token(key_file, "old")
    assert ensure_key(accounts, *files) and accounts.accepts(written_token(key_file))


def test_login_writes_a_key_and_replaces_one_only_when_told(accounts, real_cognee, tmp_path):
    email, key_file = f"{uuid.uuid4().hex}@example.com", tmp_path / ".env"

    def login(password, *options):
        return subprocess.run(
            [sys.executable, "-m", "gateway", "login", "--email", email, *options],
            env=os.environ | {"G6_HOME": str(tmp_path), "G6_COGNEE_URL": real_cognee.url},
            input=f"{password}\n",
            capture_output=True,
            text=True,
        )

    write_token(key_file, "theirs")
    assert "--replace" in login("a pass phrase", "--register").stderr
    assert "refused the password" in login("a pass phrase", "--replace").stderr
    assert written_token(key_file) == "theirs"
    done = login("a pass phrase", "--register", "--replace")
    assert done.returncode == 0 and accounts.accepts(written_token(key_file))
    assert written_token(key_file) not in done.stdout + done.stderr
