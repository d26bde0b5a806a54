def test_a_key_works_within_its_scope_until_revoked(g6, fake):
    fake.dataset("team-a"), fake.dataset("private")
    made = g6("keys", "add", "ci", "--read-only", "--dataset", "team-*", "--user", "ada")
    (key,) = made.stdout.splitlines()
    refused = g6("datasets")
    assert (refused.exit_code, "G6_CLIENT_KEY" in refused.stderr) == (6, True)
    listed = g6("datasets", "--json", G6_CLIENT_KEY=f"{key}\r\n").json["result"]["datasets"]
    assert [dataset["name"] for dataset in listed] == ["team-a"]

    shown = g6("keys", "list").stdout
    assert shown.splitlines()[1].split()[:4] == ["ci", "read-only", "team-*", "ada"]
    assert key not in shown + g6("keys", "list", "--json").stdout

    assert "stays locked" in g6("keys", "revoke", "ci").stderr
    assert g6("datasets", G6_CLIENT_KEY=key).exit_code == g6("datasets").exit_code == 6
    assert g6("keys", "revoke", "ci").exit_code == 3


def test_a_refused_key_prints_nothing_on_stdout(g6):
    g6("keys", "add", "ci")
    for arguments in (["ci"], ["bad name"], ["other", "--dataset", ""]):
        result = g6("keys", "add", *arguments)
        assert (result.exit_code != 0, result.stdout) == (True, "")
