import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.text.sentences import LONGEST_SENTENCE, _split_by_rule, split


def sentences(text):
    return [text[one.start : one.end] for one in split(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Okafor met Ida B. Wells in St. Paul.", "They talked."],
        ["Acme Inc. owns Atlas.", "It is in the U.S.", "The rest is not."],
        ["A calls B.", "B calls C."],
        ["See src/a.py.", "It has 3.5 lines, e.g. this one."],
        ["Is it up?", "Yes!", "good."],
    ],
)
def test_a_full_stop_ends_a_sentence_unless_it_shortens_a_word(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_wrapped_line_stays_in_its_sentence():
    text = "Atlas is maintained by Ada\nLovelace and uses\nRedis."
    assert sentences(text) == [text]


def test_lines_without_full_stops_stand_alone():
    assert sentences("auth uses redis\nbilling uses auth") == [
        "auth uses redis",
        "billing uses auth",
    ]


def test_markdown_gives_each_line_its_role():
    text = "Atlas\n=====\n\n## Parts\n- one\n1. two\n\n```\ncode\n```\n> Quoted."
    assert [(text[one.start : one.end], one.role) for one in split(text)] == [
        ("Atlas", "heading"),
        ("Parts", "heading"),
        ("one", "item"),
        ("two", "item"),
        ("code", "code"),
        ("Quoted.", "prose"),
    ]


def test_a_first_line_is_a_title_only_if_it_is_no_sentence():
    assert split("Atlas\n\nIt runs.")[0].role == "heading"
    assert split("Ada owns Atlas.\n\nIt runs.")[0].role == "prose"


def test_an_endless_sentence_is_cut_without_loss():
    pieces = sentences("word " * 2000)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE
    assert " ".join(pieces).split() == ["word"] * 2000


words = st.sampled_from(
    ["Ada", "calls", "it", "Dr", "B", "no", "etc", "3", "x" * 350, "Inc", "a-b"]
)
joints = st.sampled_from([" ", " ", ". ", ", ", ".", "  ", ".\n"])


@settings(deadline=None, max_examples=500, derandomize=True)
@given(st.lists(st.tuples(words, joints).map("".join), max_size=6).map("".join), words)
def test_the_quick_way_agrees_with_the_rules(start, last):
    assert split(f"{start}{last}.") == _split_by_rule(f"{start}{last}.")
