import random
from itertools import product

import pytest

from gateway.text.english.standalone import short_names
from gateway.text.grounding import Passage, ground
from gateway.text.labels import label_of
from gateway.text.sentences import split

THINGS = """Atlas|Hermes|Redis|Ada|Berg|Ada Berg|Ines Okafor|Okafor|Doctor Okafor|Acme Labs|Oslo|
the billing service|the Atlas service|the service|the new service|the token manager|the owner|the
queue|a tool|an engineer|a Danish engineer|engineers|the Engineer|the Bank|Bank of Oslo|the capital|
Norway|the USA|the Danish Ines|user_db|User_db|api-gateway|3 replicas|1999|3 June 2020|it|she|they|
Salem, Oregon|Salem|Redis and Kafka|Kafka|Ludo van Berg|team Atlas|the Atlas|the registries|two
Hermes|the architect Berg|port 8080|Zorn|Quill|the zorn cluster|the quill gateway|Vex"""
WORDINGS = """calls|never calls|owns|is owned by|depends on|is|is a friend of|wrote|married|runs in|
may use|founded|has|uses|was born in|is called|stopped using|triggers|works at|maintains|
responsible for|part of"""
ENDINGS = ["", "", "", "", " in {}", " of {}", ", {}", " and {}", ", founded by {}", " for {}"]


def choices(listed):
    return [" ".join(one.split()) for one in listed.split("|")]


def passages(count, seed=1):
    chance, things, wordings = random.Random(seed), choices(THINGS), choices(WORDINGS)

    def sentence(cast):
        one, other, third = chance.choices(cast, k=3)
        words = f"{one} {chance.choice(wordings)} {other}{chance.choice(ENDINGS).format(third)}."
        return words[0].upper() + words[1:]

    for _ in range(count):
        cast = chance.sample(things, 4)
        yield chance.choice(" \n").join(sentence(cast) for _ in range(chance.randint(2, 4)))


def stands_alone(text):
    return short_names(text, split(text)) is not None


def read_whole(text):
    passage = Passage(text)
    passage._short_names = None
    return passage


def assert_agrees(text):
    quick, whole = Passage(text), read_whole(text)
    keys = {key for pair in whole._said for key in pair} | set(text.lower().split()[:3])
    for ends in product(map(label_of, keys), repeat=2):
        quick._searches = 0
        found, wanted = ([said[1:] for said in one.between(*ends)] for one in (quick, whole))
        assert found == wanted, text


def test_reading_single_sentences_agrees_with_reading_the_whole_passage():
    plain = list(filter(stands_alone, passages(2000)))
    assert len(plain) > 200
    for text in plain:
        assert_agrees(text)


def test_a_list_of_facts_is_checked_without_reading_all_of_it():
    passage = Passage(
        "Ada Lovelace maintains the billing service. The billing service calls Redis. "
        "Ada Lovelace owns Atlas. The billing service never calls Redis."
    )
    assert ground("billing service", "calls", "redis", [passage]).status == "negated"
    assert len(passage._alone) == 2 and "_said" not in vars(passage)


def test_a_passage_that_is_checked_again_and_again_is_read_whole_once():
    passage = Passage(" ".join(f"Atlas calls node_{number}." for number in range(150)))
    found = {ground("atlas", "calls", f"node {n}", [passage]).status for n in range(150)}
    assert found == {"stated"}
    assert "_said" in vars(passage) and passage._alone


@pytest.mark.parametrize(
    "text",
    [
        "Atlas calls Redis. It never calls Kafka.",
        "Ada Berg wrote Atlas. Berg owns Redis.",
        "The billing service calls Redis. The service owns Kafka.",
        "Atlas calls Redis. The owner is Ada.",
        "Acme Bank owns Atlas. The Bank owns Redis.",
        "Atlas\n\nCalls Redis. Owns Kafka.",
    ],
)
def test_a_passage_that_points_back_is_read_whole(text):
    assert not stands_alone(text)
