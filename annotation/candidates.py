"""Putting captions up for rating, and reading what people made of them."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.db import transaction
from django.db.models import Avg, Count, QuerySet

from annotation.batches import BATCH_SIZE, batches, refresh_statistics
from annotation.models import Candidate, Caption, Dataset, Rating, System


class MeanRating(NamedTuple):
    mean: float
    ratings: int


@transaction.atomic
def add_system(dataset: Dataset, name: str, captions: Mapping[str, str]) -> System:
    """Keep a system's captions, given by file name: unlike an id, an image's name never changes."""
    system = dataset.systems.create(name=name)
    images = dataset.images.values_list("file_name", "pk")
    rows = (Candidate(system=system, image_id=pk, text=captions[name]) for name, pk in images if name in captions)
    Candidate.objects.bulk_create(rows, BATCH_SIZE)
    refresh_statistics(Candidate)
    return system


def copy_references(dataset: Dataset, captions: QuerySet[Caption]) -> None:
    """Make candidates of those that are none yet."""
    for batch in batches(list(captions.filter(candidate=None).values_list("pk", "image", "text"))):
        system, _ = dataset.systems.get_or_create(is_references=True, defaults={"name": "The dataset's captions"})
        rows = [Candidate(system=system, copy_of_id=pk, image_id=image, text=text) for pk, image, text in batch]
        Candidate.objects.bulk_create(rows, ignore_conflicts=True)


def mean_ratings(ratings: QuerySet[Rating], by: str = "candidate__system") -> dict[int, dict[str, MeanRating]]:
    """For each system, or whatever else `by` names, each criterion's mean."""
    means: dict[int, dict[str, MeanRating]] = defaultdict(dict)
    rows = ratings.values_list(by, "criterion").annotate(Avg("value"), Count("pk")).order_by("criterion")
    for key, criterion, mean, count in rows:
        means[key][criterion] = MeanRating(mean, count)
    return means
