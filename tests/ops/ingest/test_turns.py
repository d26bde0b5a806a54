import asyncio

from gateway.ops.ingest.turns import Turns


def test_a_busy_gateway_gives_another_its_turn(tmp_path):
    order = []

    async def work(turns, name, count):
        for _ in range(count):
            async with turns.take("notes"):
                order.append(name)
                await asyncio.sleep(0.01)

    async def both():
        await asyncio.gather(work(Turns(tmp_path), "job", 3), work(Turns(tmp_path), "forget", 1))

    asyncio.run(both())
    assert order == ["job", "forget", "job", "job"]
