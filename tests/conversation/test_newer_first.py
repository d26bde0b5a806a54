"""The vectors here are made up, so that each case turns on one rule."""

import numpy as np

from gateway.conversation.newer_first import Candidate, newer_first
from gateway.conversation.periods import Tense


def said(text, time, cosine, *vector):
    return Candidate(text, time, lambda: text, cosine, np.array(vector, np.float32))


def order(best, others):
    return newer_first(best, others, "Who is my manager?", Tense.PRESENT, "ada")


def test_news_of_something_else_that_was_said_does_not_go_ahead():
    manager = said("My manager is Tom.", 1, 0.7, 1, 0)
    job = said("I work at Northwind.", 2, 0.1, 0, 1)
    news = said("I joined Contoso.", 3, 0.2, 0.25, 0.6)
    assert order([manager], [news]) == [news.value, manager.value]
    assert order([manager], [news, job]) == [manager.value]


def test_a_fact_that_changed_twice_comes_newest_first():
    first = said("My manager is Tom.", 1, 0.7, 1, 0)
    second = said("I report to Aisha now.", 2, 0.5, 0.6, 0.8)
    third = said("Kenji has taken over from Aisha.", 3, 0.3, 0, 1)
    assert order([first], [second, third]) == [third.value, second.value, first.value]


def test_only_one_match_brings_in_news_since_that_pushes_other_matches_out():
    matches = [said("My manager is Tom.", 1, 0.7, 1, 0), said("I manage Bo.", 0, 0.6, 0, 1)]
    news = [said("I report to Aisha now.", 3, 0.4, 1, 0), said("Bo has left.", 4, 0.1, 0, 1)]
    assert order(matches, news) == [news[0].value, matches[0].value, matches[1].value]


def test_of_two_likely_pieces_of_news_both_go_ahead():
    manager = said("My manager is Tom.", 1, 0.7, 1, 0, 0)
    job = said("I joined Contoso.", 2, 0.2, 0.3, 0.5, 0)
    news = said("I report to Aisha.", 3, 0.25, 0.3, 0, 0.5)
    assert order([manager], [job, news]) == [job.value, news.value, manager.value]
