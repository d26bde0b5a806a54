import pytest

from gateway.documents.extraction import extract


def links(text):
    return {(x.source, x.relation, x.target) for x in extract(text, speaker="ada").links}


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("I've just moved to Lisbon.", ("ada", "moved_to", "Lisbon")),
        ("Bob Stone reports to me.", ("Bob Stone", "reports_to", "ada")),
        ("My sister Ana lives in Porto.", ("Ana", "sister_of", "ada")),
        ("I met Ana Berg. She works at Acme.", ("Ana Berg", "works_at", "Acme")),
        ('Bob said "Hello." I live in Lisbon.', ("ada", "lives_in", "Lisbon")),
        ("The 27\" screen isn't Bob's. I live in Lisbon.", ("ada", "lives_in", "Lisbon")),
        ("Ada: I live in Lisbon.", ("Ada", "lives_in", "Lisbon")),
        ("My laptop runs Ubuntu.", ("laptop", "runs", "Ubuntu")),
    ],
)
def test_i_is_the_speaker(text, link):
    assert link in links(text)


@pytest.mark.parametrize(
    "text",
    [
        'Bob said, "It is fine. I live in Paris. I work at Acme."',
        "Bob said “it is fine. I live in Paris.”",
        "Bob said 'I don't mind. I live in Paris' and left.",
        "> I live in Paris.",
        "Bob wrote:\n\nHello. I live in Paris.",
        "Bob: I live in Paris.",
        "I live in Paris, said Bob.",
        "Translate this into French: I live in Paris.",
        "I don't live in Paris.",
        "Elizabeth I ruled England.",
    ],
)
def test_a_quoted_or_denied_i_gives_the_speaker_no_link(text):
    assert [link for link in links(text) if "ada" in link] == []
