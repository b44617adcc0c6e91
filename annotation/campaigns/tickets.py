"""The signed note in a worker's form that says which task it is for. It outlives the lease, so late work is kept."""

import secrets
import time
from typing import NamedTuple

from django.core import signing

from annotation.models import Campaign, Slot, Worker


class Ticket(NamedTuple):
    item: int
    image: int
    rank: int
    key: str
    issued_at: float

    @classmethod
    def issue(cls, slot: Slot) -> "Ticket":
        return cls(slot.item, slot.image_id, slot.rank, secrets.token_hex(8), round(time.time(), 2))

    @classmethod
    def read(cls, signed: str, campaign: Campaign, worker: Worker) -> "Ticket":
        """Raises BadSignature unless it was issued to this worker, in this campaign."""
        return cls(*_signer(campaign, worker).unsign_object(signed))

    def signed(self, campaign: Campaign, worker: Worker) -> str:
        return _signer(campaign, worker).sign_object(self)

    def age(self) -> float:
        return max(time.time() - self.issued_at, 0)


def _signer(campaign: Campaign, worker: Worker) -> signing.Signer:
    return signing.Signer(salt=f"ticket:{campaign.pk}:{worker.pseudonym}")
