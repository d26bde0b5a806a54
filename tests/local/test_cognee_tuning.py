import asyncio

from gateway.local.cognee_tuning import GroupCommit


def submitted(sizes, *, fails=lambda group: False, cancel=None):
    """The groups that were written, and how each call ended."""
    commit, groups = GroupCommit(), []

    async def write(group):
        await asyncio.sleep(0)
        if fails(group):
            raise OSError
        groups.append(group)

    async def call(number, size):
        await asyncio.sleep(0)
        await commit.submit(write, [number], size=size)
        return any(number in group for group in groups)

    async def together():
        tasks = [asyncio.create_task(call(*one)) for one in enumerate(sizes)]
        if cancel is not None:
            for _ in range(2):
                await asyncio.sleep(0)
            tasks[cancel].cancel()
        return await asyncio.gather(*tasks, return_exceptions=True)

    return groups, asyncio.run(together())


def test_calls_that_wait_together_are_written_once_before_any_returns():
    assert submitted([1] * 4) == ([[0, 1, 2, 3]], [True] * 4)


def test_a_group_stays_small_but_one_large_call_is_written():
    groups, _ = submitted([60_000, 60_000, 30_000, 500_000])
    assert groups == [[0, 2], [1], [3]]


def test_a_failed_group_is_written_again_without_the_call_that_began_it():
    groups, (first, *rest) = submitted([1] * 3, fails=lambda group: 0 in group)
    assert isinstance(first, OSError) and (groups, rest) == ([[1, 2]], [True, True])


def test_cancelling_one_call_loses_no_other():
    groups, (first, *rest) = submitted([1] * 3, cancel=0)
    assert isinstance(first, asyncio.CancelledError) and (groups, rest) == ([[1, 2]], [True, True])
