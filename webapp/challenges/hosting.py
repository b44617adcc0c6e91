"""What a challenge's staff do: open it, have people rate its best entries, and delete it."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation.campaigns.launch import create_campaign
from annotation.candidates import add_system
from annotation.hiding import hide_test_references
from annotation.models import Campaign, Release, Split
from evaluation.errors import InputError
from webapp.campaigns.forms import CONSENT
from webapp.campaigns.jobs import ask_for_slots
from webapp.challenges.board import Board
from webapp.challenges.kit import sample_results
from webapp.challenges.models import PRIVATE, Challenge, Phase, Submission
from webapp.challenges.parts import hidden_split
from webapp.challenges.results import stored_outputs
from webapp.challenges.scoring import ask_for_scores

RATED_ENTRIES, RATED_IMAGES = 5, 100


def open_challenge(challenge: Challenge, phase: Phase) -> None:
    """Save the two. Its first baseline and the human ceiling follow, and prepare the references for everyone."""
    release, task, split = challenge.release, challenge.task, hidden_split(challenge)
    if challenge.public_share < 100 and not split.parts[PRIVATE]:
        raise InputError("The test split has too few images for a private part. Make all of it public.")
    tested = set(release.dataset.images.filter(split=Split.TEST).values_list("file_name", flat=True))
    if release.withheld or not tested.issuperset(split.file_names.values()):
        raise InputError(
            f"The splits have changed since {release}, so students can see its references. Make a new release."
        )
    hide_test_references(release.dataset)
    commonest = sample_results(challenge)

    with transaction.atomic():
        challenge.save()
        phase.challenge = challenge
        phase.save()
        Release.objects.filter(pk=release.pk).update(guarded=True)
        for kind, name, results in (
            (Submission.Kind.BASELINE, f"Always the commonest {task.output_field}", commonest),
            (Submission.Kind.PEOPLE, "People", ""),
        ):
            ask_for_scores(
                challenge.submissions.create(kind=kind, name=name, results_sha256=results, arrived_at=timezone.now())
            )


@transaction.atomic
def delete_challenge(challenge: Challenge) -> None:
    challenge.delete()
    Release.objects.filter(pk=challenge.release_id).update(guarded=challenge.release.challenges.exists())


@transaction.atomic
def rate_the_best(board: Board, user: User) -> Campaign:
    """A blind rating campaign on the same photos for each. No reference is among its captions."""
    challenge = board.phase.challenge
    best = [row.submission for row in board.rows if row.rank][:RATED_ENTRIES]
    if not (best and challenge.task.outputs_are_captions):
        raise InputError("There are no captions to rate yet.")
    split, dataset = hidden_split(challenge), challenge.release.dataset
    systems = []
    for submission in Submission.objects.select_for_update(no_key=True).filter(pk__in=[each.pk for each in best]):
        if not submission.system:
            outputs = stored_outputs(challenge.task, submission.results_sha256)
            captions = {split.file_names[item.image_id]: outputs[item.id] for item in split.items}
            submission.system = add_system(
                dataset, f"{submission.team and submission.team.alias} ({challenge})", captions
            )
            submission.save(update_fields=["system"])
        systems.append(submission.system.pk)
    options = {"systems": sorted(systems), "references": False, "criteria": ["accurate"]}
    if same := next((each for each in dataset.campaigns.filter(flow="rating") if each.options == options), None):
        return same
    name = f"Rate the best of {challenge}"[:100]
    campaign = create_campaign(
        dataset=dataset, name=name, flow="rating", options=options, image_limit=RATED_IMAGES, consent=CONSENT
    )
    ask_for_slots(campaign, user)
    return campaign
