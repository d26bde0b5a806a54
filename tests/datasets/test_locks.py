import asyncio

from gateway.datasets.locks import DatasetLocks


def test_a_busy_gateway_lets_another_have_the_lock(tmp_path):
    order = []

    async def work(locks, name, count):
        for _ in range(count):
            async with locks.hold("notes"):
                order.append(name)
                await asyncio.sleep(0.01)

    async def both():
        await asyncio.gather(
            work(DatasetLocks(tmp_path, 60), "job", 3),
            work(DatasetLocks(tmp_path, 60), "forget", 1),
        )

    asyncio.run(both())
    assert order == ["job", "forget", "job", "job"]
