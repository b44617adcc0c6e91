"""Erasing a worker. Their identity and text go. Their pseudonym, counts and payments stay."""

from django.db import transaction
from django.utils import timezone

from annotation import files
from annotation.batches import batches
from annotation.campaigns.dispatch import held_by, release
from annotation.campaigns.slots import lock, settle_around, vacate
from annotation.flows import FLOWS
from annotation.flows.text import alike, words
from annotation.models import Dataset, Enrolment, Findings, Gold, Identity, Release, Response, Worker
from annotation.people.enrolments import locking, recounted
from annotation.quality.curation import remove_gold
from evaluation.tasks import TASKS


def erase(worker: Worker) -> list[Release]:
    """Return the releases that held their text, which are now withdrawn. It is safe to repeat."""
    with transaction.atomic():
        Worker.objects.filter(pk=worker.pk).update(erased=True)
        Identity.objects.filter(worker=worker).delete()
    for enrolment in worker.enrolments.all():
        _erase_responses(enrolment)

    with transaction.atomic():
        # A release that is being published either is seen here, or sees that the worker is erased.
        list(Dataset.objects.filter(project=worker.project_id).select_for_update(no_key=True).order_by("pk"))
        worker.releases.filter(withdrawn_at=None).update(withdrawn_at=timezone.now())
    withdrawn = list(worker.releases.order_by("pk"))
    _delete_text(withdrawn)
    return withdrawn


def _erase_responses(enrolment: Enrolment) -> None:
    campaign = enrolment.campaign
    with transaction.atomic():
        locking().get(pk=enrolment.pk)  # wait for a response that is on its way in
        Enrolment.objects.filter(pk=enrolment.pk).update(recent=[])
        campaign.decisions.filter(worker=enrolment.worker_id).delete()
        release(held_by(enrolment))
    for gold in campaign.gold.all():
        theirs = enrolment.responses.filter(item=gold.item, passed=None).exclude(data={}).first()
        if theirs and _quotes(gold, theirs):
            remove_gold(gold)
    for batch in batches(list(enrolment.responses.values_list("pk", flat=True))):
        rows = Response.objects.filter(pk__in=batch)
        with transaction.atomic(), recounted(locking().get(pk=enrolment.pk), rows):
            lock(campaign.dataset_id)
            vacate(campaign, rows)
            FLOWS[campaign.flow].retract(rows)
            paid_for = rows.filter(state__in=Response.SENT).exclude(state=Response.State.REJECTED)
            paid_for.update(state=Response.State.ERASED)
            rows.filter(state=Response.State.REJECTED).update(reason="")
            rows.update(data={}, review="")
            settle_around(campaign, set(rows.values_list("image", flat=True)))
    Findings.objects.filter(campaign__dataset=campaign.dataset_id).delete()


def _quotes(gold: Gold, response: Response) -> bool:
    """Whether what is expected was made from the response. A word or two, as in an answer, are nobody's own."""
    return len(words(text := response.data.get("text", ""))) > 2 and alike(
        gold.expected, FLOWS[gold.campaign.flow].expectation({"text": text})
    )


def _delete_text(withdrawn: list[Release]) -> None:
    """Their annotation files name their content hash, so only a release with the very same content shares one."""
    names = tuple(name for task in TASKS.values() for name in (task.inputs_file, task.references_file))
    standing = Release.objects.filter(withdrawn_at=None, content_hash__in=[each.content_hash for each in withdrawn])
    kept = {sha256 for other in standing for sha256 in other.files.values()}
    for sha256 in {sha256 for each in withdrawn for path, sha256 in each.files.items() if path.endswith(names)} - kept:
        files.delete_stored(sha256)
