import uuid
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gateway.conversation.documents import document
from gateway.conversation.recall import recall
from gateway.store import interactions, users
from gateway.store.database import Database
from gateway.store.interactions import Interaction

DAY = 24 * 3600 * 1000
JANUARY_2024 = 1_704_067_200_000


@pytest.fixture
def db(tmp_path):
    with closing(Database(tmp_path / "gateway.db")) as database, database.transaction() as db:
        yield db


def store(db, said, answer="Noted.", user="ada", day=0):
    when = JANUARY_2024 + day * DAY
    turn = Interaction(str(uuid.uuid4()), when, None, None, None, [], [], said, answer)
    interactions.add(db, users.find_or_create(db, user), turn, document(said, answer))
    return turn


def fill(db, count, **options):
    for number in range(count):
        store(db, f"Invoice {number} is paid.", **options)


def related(db, question):
    return recall(db, "ada", question, JANUARY_2024).related


def test_a_match_is_found_in_any_block_and_comes_before_its_neighbours(db):
    fill(db, 300)
    wanted = store(db, "I adopted a tortoise.")
    fill(db, 300)
    found = related(db, "Which tortoises?")
    assert found[0] == wanted
    assert len(found) == 3


def test_an_answer_is_found_by_the_question_before_it(db):
    fill(db, 20)
    store(db, "Good evening.", "Which instrument do you play?")
    answer = store(db, "The oboe.")
    fill(db, 20)
    assert related(db, "instrument")[1] == answer


def test_neighbours_go_by_time_whatever_the_order_of_import(db):
    answer = store(db, "The oboe.", day=2)
    fill(db, 5, day=9)
    asked = store(db, "Which instrument?", day=1)
    assert related(db, "instrument") == [asked, answer]


def test_a_date_in_the_question_picks_among_equal_matches(db):
    walks = [store(db, "We went hiking.", day=day) for day in range(0, 360, 30)]
    assert related(db, "Where did we hike on 31 March 2024?")[0] == walks[3]


def test_an_everyday_word_finds_its_kin_after_itself(db):
    kin = store(db, "I play the violin.")
    fill(db, 10)
    itself = store(db, "I play an instrument.")
    assert related(db, "instruments")[:2] == [itself, kin]


def test_a_question_of_when_prefers_a_turn_that_tells_a_time(db):
    dated = store(db, "We moved last week.")
    fill(db, 10)
    store(db, "We moved, and moved again.")
    assert related(db, "When did we move?")[0] == dated


def test_a_turn_that_tells_what_happened_comes_before_one_that_asks(db):
    told = store(db, "I planted my roses.")
    fill(db, 10)
    store(db, "Are the roses red?")
    fill(db, 10)
    assert related(db, "roses")[0] == told


def test_a_named_speaker_counts_for_more(db):
    hers = store(db, "Grace: I grow tomatoes.", "Alan: Good.")
    fill(db, 10)
    store(db, "Grace: Good.", "Alan: I grow tomatoes.")
    assert related(db, "What does Grace grow?")[0] == hers


def test_another_users_words_do_not_move_the_ranking(db):
    store(db, "Apples.")
    store(db, "Pears.")
    before = related(db, "apples pears")
    for _ in range(50):
        store(db, before[0].input, user="bob")
    assert related(db, "apples pears") == before


def test_a_deleted_turn_is_not_found_through_its_neighbours(db):
    fill(db, 3)
    doomed = store(db, "I adopted a tortoise.")
    kept = store(db, "I adopted a cat.")
    interactions.delete(db, users.find(db, "ada"), doomed)
    assert related(db, "tortoise") == []
    assert related(db, "adopted")[0] == kept


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.text())
def test_any_text_with_a_term_finds_itself(db, text):
    turn = store(db, text, "", user=(name := str(uuid.uuid4())))
    found = recall(db, name, text, JANUARY_2024).related
    assert found == ([turn] if document(text).length else [])
