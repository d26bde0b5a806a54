import zoneinfo
from datetime import datetime

import pytest

from gateway.conversation.time_zones import zone_named
from tests.support import talk


def at(moment):
    return int(datetime.fromisoformat(moment).timestamp() * 1000)


def test_a_date_is_read_in_the_zone_that_is_given_or_was_stored(lone_gateway):
    def first(date, **fields):
        return talk.recalled(talk.think(lone_gateway, f"What did I say on {date}?", **fields))[0]

    early = talk.turn(lone_gateway, "An oboe.", timestamp=at("2024-02-11T20:00Z"))
    late = talk.turn(lone_gateway, "A cello.", timestamp=at("2024-02-12T20:00Z"))
    assert first("12 February") == late
    assert first("12 February", timezone="Asia/Tokyo") == early
    talk.remember(lone_gateway, "Tea.", timezone="asia/tokyo")
    assert first("12 February") == early
    assert first("12 February", timezone="UTC") == late
    exported = lone_gateway.get("/v1/conversations/export", user="ada").result
    assert exported["timezone"] == "Asia/Tokyo"

    # Lisbon's clocks went forward at 01:00 on this day, so it ended at 23:00 UTC.
    sunday = talk.turn(lone_gateway, "A flute.", timestamp=at("2024-03-31T22:30Z"))
    monday = talk.turn(lone_gateway, "A viola.", timestamp=at("2024-03-31T23:30Z"))
    assert first("31 March", timezone="Europe/Lisbon") == sunday
    assert first("1 April", timezone="Europe/Lisbon") == monday


def test_any_other_name_is_refused(lone_gateway):
    for name in ("Lisbon", "+02:00", "Europe", "../UTC", "localtime", ""):
        reply = talk.think(lone_gateway, "Hello.", timezone=name)
        assert reply.result["problems"][0]["field"] == "timezone"
        assert "Europe/Lisbon" in reply["reason"]


@pytest.fixture
def no_zone_database():
    zoneinfo.reset_tzpath([])
    zoneinfo.ZoneInfo.clear_cache()
    yield
    zoneinfo.reset_tzpath()


def test_a_machine_needs_no_zone_database(no_zone_database):
    assert datetime(2024, 1, 1, tzinfo=zone_named("Asia/Kathmandu")).strftime("%z") == "+0545"
