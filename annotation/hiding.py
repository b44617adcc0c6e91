"""Keeping the test split's references hidden when images move into it."""

from itertools import product

from django.db import transaction

from annotation.batches import batches
from annotation.campaigns.slots import lock, settle
from annotation.models import Candidate, Dataset, Gold, Release, Split
from annotation.quality.curation import remove_gold
from annotation.releases.folders import image_records


def hide_test_references(dataset: Dataset) -> list[Release]:
    """Take them out of practice and rating. Withhold from students, and return, releases that have them elsewhere."""
    tested = dataset.images.filter(split=Split.TEST)
    with transaction.atomic():
        for practice in Gold.objects.filter(image__in=tested, practice=True):
            remove_gold(practice)
        lock(dataset.pk)
        copied = set(Candidate.objects.filter(image__in=tested, copy_of__isnull=False).values_list("image", flat=True))
        for campaign, images in product(dataset.campaigns.filter(flow="rating"), batches(copied)):
            settle(campaign, images)

    names = set(tested.values_list("file_name", flat=True))
    leaky = [
        release
        for release in dataset.releases.filter(withheld=False).order_by("number")
        if any(image.split != Split.TEST and image.file_name in names for image in image_records(release))
    ]
    dataset.releases.filter(pk__in=[release.pk for release in leaky]).update(withheld=True)
    return leaky
