import pytest

from gateway.text.sentences import LONGEST_SENTENCE, is_title, split


def sentences(text):
    return [text[one.start : one.end] for one in split(text, 0, len(text))]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Okafor met Ida B. Wells in St. Paul.", "They talked."],
        ["Acme Inc. owns Atlas.", "It is in the U.S.", "The rest is not."],
        ["A calls B.", "B calls C."],
        ["See src/a.py.", "It has 3.5 lines, e.g. this one."],
        ["On 3. February it fell to 3.", "Then it rose."],
        ["张伟负责它。", "它在北京！"],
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


def test_a_first_line_is_a_title_only_if_it_is_no_sentence():
    assert is_title("Atlas") and is_title("Who Goes There?")
    assert not is_title("Ada owns Atlas.")


def test_an_endless_sentence_is_cut_without_loss():
    pieces = sentences("word " * 2000)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE
    assert " ".join(pieces).split() == ["word"] * 2000
