"""What a worker is given next: practice, gold or a slot."""

from annotation.campaigns.dispatch import hand
from annotation.campaigns.tickets import Ticket
from annotation.models import Enrolment, Outcome
from annotation.quality import gold

IN_VIEW = 2  # the task on the screen, and the one whose photo is loading


def may_work(enrolment: Enrolment) -> bool:
    stopped = enrolment.outcome in (Outcome.SCREENED_OUT, Outcome.FAILED_CHECKS)
    return not (stopped or enrolment.worker.blocked) and _room(enrolment) > 0


def next_tasks(enrolment: Enrolment, moved_on: bool = False) -> list[Ticket]:
    """Up to IN_VIEW tasks. It also moves the worker on from practice, and to the end of their batch."""
    if enrolment.stage == Enrolment.Stage.PRACTICE and may_work(enrolment) and not enrolment.campaign.paused:
        if practice := gold.unseen(enrolment, IN_VIEW, practice=True):
            return [Ticket(each.item, each.image_id, enrolment.turn, each.pk) for each in practice]
        gold.end_practice(enrolment)
        moved_on = False
    if not _room(enrolment):
        enrolment.outcome = enrolment.outcome or Outcome.COMPLETED
    if enrolment.outcome or enrolment.campaign.paused or not may_work(enrolment):
        hand(enrolment, 0)
        return []

    turns = range(enrolment.turn, enrolment.turn + _room(enrolment))
    gold_turns = [turn for turn in turns if gold.is_gold_turn(enrolment, turn)]
    tests = dict(zip(gold_turns, gold.unseen(enrolment, len(gold_turns)), strict=False))
    last_is_new = moved_on and len(turns) == IN_VIEW and turns[-1] not in tests
    leases = hand(enrolment, len(turns) - len(tests), one_short=last_is_new)
    if not leases and len(tests) < len(turns):
        return []  # gold alone would give itself away

    tasks = [Ticket(lease.item, lease.image, enrolment.turn) for lease in leases]
    for turn, test in tests.items():
        tasks.insert(turn - enrolment.turn, Ticket(test.item, test.image_id, enrolment.turn, test.pk))
    return tasks


def _room(enrolment: Enrolment) -> int:
    batch = enrolment.campaign.batch
    return max(min(batch - enrolment.tally.sent, IN_VIEW), 0) if batch else IN_VIEW
