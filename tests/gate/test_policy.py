import pytest

from gateway.gate.policy import BrokenPolicy, Policy, read_policy

RULES = '# Règles\n[[rule]]\noperation = "add"\ndataset = "hr-*"\ndecision = "block"\n'


@pytest.fixture
def read(tmp_path):
    def saved_as(data):
        path = tmp_path / "gate.toml"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_policy(path, ["add", "forget"])

    return saved_as


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_rules_read_the_same_however_the_file_was_saved(read, encoding, line_end):
    assert read(RULES.replace("\n", line_end).encode(encoding)) == read(RULES) != Policy()


@pytest.mark.parametrize(
    ("added", "line"),
    [
        ("[[rule]]\ndecision = block\n", 7),
        ('[[rule]]\ndecision = "block', 7),
        ('[[rule]]\n\ndecision = "deny"\n', 8),
        ('[[rule]]\ndecision = "block"\ndatset = "a"\n', 8),
        ('[[rule]]\ndecison = "block"\n', 7),
        ('[[rule]]\ndataset = "a"\n', 6),
        ('[[rule]]\ndecision = "block"\noperation = ["add", "froget"]\n', 8),
        ('[[rule]]\ndecision = "block"\nmin_characters = "10"\n', 8),
        ('[[rules]]\ndecision = "block"\n', 6),
    ],
)
def test_a_mistake_is_named_by_its_line(read, added, line):
    policy = read(RULES + added)
    assert isinstance(policy, BrokenPolicy)
    assert f"line {line}" in policy.problem


def test_no_file_means_no_rules_but_a_broken_link_does_not(tmp_path):
    assert read_policy(tmp_path / "gate.toml", []) == Policy()
    (tmp_path / "gate.toml").symlink_to(tmp_path / "gone")
    assert isinstance(read_policy(tmp_path / "gate.toml", []), BrokenPolicy)
