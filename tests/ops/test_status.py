from tests.support.gateway import write_key_file


def test_isolation_is_unknown_until_a_dataset_shows_it(fake, gateway):
    assert gateway.get("/v1/status").result["dataset_isolation"] is None
    fake.dataset("notes")
    result = gateway.get("/v1/status").result
    assert (result["version"], result["health"]) == ("1.6.6", "healthy")
    assert result["sign_in"] is result["token_accepted"] is result["dataset_isolation"] is True


def test_isolation_off_with_sign_in_on_is_reported(fake, gateway):
    fake.isolation = False
    fake.dataset("notes")
    reply = gateway.get("/v1/status")
    assert (reply.result["sign_in"], reply.result["dataset_isolation"]) == (True, False)
    assert reply.warns("isolation is off")


def test_isolation_is_checked_again_since_cognee_may_have_restarted(fake, gateway):
    fake.dataset("notes")
    assert gateway.get("/v1/status").result["dataset_isolation"] is True
    fake.isolation = False
    assert gateway.get("/v1/status").result["dataset_isolation"] is False


def test_sign_in_off_is_reported(fake, gateway):
    fake.sign_in = fake.isolation = False
    reply = gateway.get("/v1/status")
    assert (reply.result["sign_in"], reply.result["dataset_isolation"]) == (False, False)
    assert reply.evidence("sign_in")["state"] == "sign_in_off"


def test_a_refused_token_and_a_readable_key_file_are_reported(gateway):
    write_key_file(gateway.home, "0" * 64)
    (gateway.home / ".env").chmod(0o644)
    reply = gateway.get("/v1/status")
    assert reply.result["token_accepted"] is False
    assert reply.warns("refused the key file's token")
    assert reply.warns("chmod 600")
