"""Keeps memories from a Cognee that would mix them with other datasets' texts."""

from gateway.errors import Refusal
from gateway.ops.call import Call
from gateway.ops.directory import MEMORY_DATASET


async def worth_trying(call: Call) -> bool:
    """False if no memory could be sent now. It spares the gate a look at each one that waits."""
    if not call.services.key_file.current().token:
        return False
    try:
        if not await call.cognee.sign_in_is_on():
            return False
        if (await call.cognee.known()).isolation is not False:
            return True
        dataset = await call.services.directory.named(call, MEMORY_DATASET)
        return dataset is None or await call.cognee.isolation(dataset, fresh=True) is True
    except Refusal:
        return False


async def is_shown(call: Call) -> bool:
    """Whether Cognee shows, now, that it keeps datasets apart. It needs the permit to add."""
    try:
        dataset = await call.services.directory.named(call, MEMORY_DATASET, fresh=True)
        dataset = dataset or await call.cognee.create_dataset(MEMORY_DATASET)
        return await call.cognee.isolation(dataset, fresh=True) is True
    except Refusal:
        return False
