import asyncio
import threading

import pytest

from gateway.computing import checkpoint, compute, uninterrupted
from gateway.deadlines import CallerLeft, Presence, deadline, serving
from gateway.errors import TimedOut
from tests.support.gateway import PATIENCE


class Endless:
    """Work that ends only when it is stopped or released."""

    def __init__(self):
        self.started, self.released, self.ended = (threading.Event() for _ in range(3))

    def __call__(self):
        self.started.set()
        try:
            while not self.released.is_set():
                checkpoint()
            return "released"
        finally:
            self.ended.set()


async def reached(event):
    assert await asyncio.to_thread(event.wait, PATIENCE)


def on_behalf_of(presence, awaitable):
    async def serve():
        with serving(presence):
            return await awaitable

    return asyncio.create_task(serve())


def test_a_short_computation_ends_beside_any_number_of_endless_ones():
    async def scene():
        works = [Endless() for _ in range(20)]
        tasks = [asyncio.create_task(compute(work)) for work in works]
        for work in works:
            await reached(work.started)
        assert await compute(sum, [1, 2]) == 3
        for work in works:
            work.released.set()
        assert set(await asyncio.gather(*tasks)) == {"released"}

    asyncio.run(scene())


def test_a_computation_stops_when_its_caller_leaves():
    async def scene():
        presence, work = Presence(PATIENCE), Endless()
        task = on_behalf_of(presence, compute(work))
        await reached(work.started)
        presence.leave()
        with pytest.raises(CallerLeft):
            await task
        await reached(work.ended)

    asyncio.run(scene())


def test_a_computation_stops_at_its_deadline_and_names_the_setting():
    async def scene():
        work = Endless()
        with pytest.raises(TimedOut, match=r"0\.01 s.*G6_COMPUTE_TIMEOUT"):
            await on_behalf_of(Presence(0.01), compute(work))
        await reached(work.ended)

    asyncio.run(scene())


def test_a_change_to_shared_state_is_finished_under_its_lock():
    async def scene():
        presence, work, lock = Presence(PATIENCE), Endless(), asyncio.Lock()
        task = on_behalf_of(presence, compute(uninterrupted()(work), lock=lock))
        await reached(work.started)
        presence.leave()
        with pytest.raises(CallerLeft):
            await task
        after = asyncio.create_task(compute(work.released.is_set, lock=lock))
        await asyncio.sleep(0.05)
        assert not work.ended.is_set()
        work.released.set()
        assert await after

    asyncio.run(scene())


def test_long_texts_wait_for_room_and_short_ones_do_not():
    async def scene():
        first, second = Endless(), Endless()
        tasks = [asyncio.create_task(compute(one, characters=2_000_000)) for one in (first, second)]
        await reached(first.started)
        assert await compute(len, "short", characters=5) == 5
        assert not second.started.is_set()
        tasks[0].cancel()
        await reached(second.started)
        second.released.set()
        assert await tasks[1] == "released"

    asyncio.run(scene())


def test_a_text_that_takes_turns_from_the_start_is_read_beside_endless_ones():
    async def scene():
        works = [Endless() for _ in range(5)]
        tasks = [asyncio.create_task(compute(work, characters=50_000)) for work in works]
        assert await compute(len, "text", characters=50_000) == 4
        for work in works:
            work.released.set()
        assert set(await asyncio.gather(*tasks)) == {"released"}

    asyncio.run(scene())


def test_a_task_that_a_request_starts_outlives_its_caller():
    async def scene():
        async def later():
            async with deadline("The wait"):
                await asyncio.sleep(0.01)
            return "done"

        presence = Presence(PATIENCE)
        with serving(presence):
            task = asyncio.create_task(later())
        presence.leave()
        assert await task == "done"

    asyncio.run(scene())
