"""Keeps memories from a Cognee that would mix them with other datasets' texts."""

from gateway.cognee.client import Cognee
from gateway.datasets.directory import Directory
from gateway.datasets.scope import MEMORY_DATASET
from gateway.errors import Refusal
from gateway.ingest.worker import SendPolicy
from gateway.permit import Permit


class MemoryPolicy(SendPolicy):
    read_ahead = False  # memories are in no graph

    def __init__(self, directory: Directory) -> None:
        self._directory = directory

    async def is_worth_trying(self, cognee: Cognee) -> bool:
        """False if no memory could be sent now. It spares the gate a look at each that waits."""
        if not cognee.token:
            return False
        try:
            if not await cognee.sign_in_is_on():
                return False
            if (await cognee.known()).isolation is not False:
                return True
            dataset = await self._directory.named(cognee, MEMORY_DATASET)
            return dataset is None or await cognee.isolation(dataset, fresh=True) is True
        except Refusal:
            return False

    async def allows(self, cognee: Cognee, permit: Permit | None) -> bool:
        """Whether Cognee shows, now, that it keeps datasets apart."""
        try:
            dataset = await self._directory.named(cognee, MEMORY_DATASET, fresh=True)
            dataset = dataset or await cognee.create_dataset(permit, MEMORY_DATASET)
            return await cognee.isolation(dataset, fresh=True) is True
        except Refusal:
            return False
