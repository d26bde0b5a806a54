import pytest
from hypothesis import given
from hypothesis import strategies as st

from gateway.text.topics import topics


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What is the API?", ["API"]),
        ("WHAT IS THE API?", ["API"]),
        ("What is the API rate limit?", ["API rate limit", "API"]),
        ("How does the token manager work?", ["token manager"]),
        ("Can you tell me about Node.js and C++?", ["C++", "Node.js"]),
        ("I don't like Ada's green tea.", ["green tea", "Ada"]),
        ("Is the IT budget in the US?", ["IT budget", "IT", "US"]),
        ("Qu'est-ce que l'API de paiement ?", ["API", "paiement"]),
        ("Что такое база данных?", ["база данных"]),
        ("数据库的连接池是什么？", ["数据库", "连接池"]),
        ("東京のデータベースについて", ["東京", "データベース"]),
        ("데이터베이스 설정은 어떻게 하나요?", ["데이터베이스 설정"]),
        ("ما هي قاعدة البيانات؟", ["قاعدة البيانات"]),
        ("डेटाबेस क्या है?", ["डेटाबेस"]),
        ("Hi, thanks! What? 42", []),
    ],
)
def test_topics_are_key_phrases(text, expected):
    assert topics(text) == expected


def test_a_repeated_topic_comes_once_and_first():
    assert topics("Tea or coffee? Coffee, please.") == ["coffee", "Tea"]


@given(st.text())
def test_any_text_gives_a_few_topics_that_are_not_blank(text):
    found = topics(text)
    assert len(found) <= 10
    assert all(topic.strip() for topic in found)
