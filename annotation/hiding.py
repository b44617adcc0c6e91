"""Keeping the test split's references hidden when images move into it."""

from annotation.campaigns.slots import want
from annotation.models import Candidate, Dataset, Gold, Release, Slot, Split
from annotation.releases.folders import image_records


def hide_test_references(dataset: Dataset) -> list[Release]:
    """Take them out of rating campaigns. Withhold from students, and return, releases that have them elsewhere."""
    tested = dataset.images.filter(split=Split.TEST)
    copies = Candidate.objects.filter(image__in=tested, copy_of__isnull=False)
    Gold.objects.filter(image__in=tested, practice=True).delete()
    for campaign in dataset.campaigns.filter(flow="rating"):
        unfilled = campaign.slots.filter(item__in=copies, response=None)
        want(campaign, -unfilled.exclude(state=Slot.State.CLOSED).delete()[0])
        unfilled.delete()
        campaign.gold.filter(item__in=copies).delete()

    names = set(tested.values_list("file_name", flat=True))
    leaky = [
        release
        for release in dataset.releases.filter(withheld=False).order_by("number")
        if any(image.split != Split.TEST and image.file_name in names for image in image_records(release))
    ]
    dataset.releases.filter(pk__in=[release.pk for release in leaky]).update(withheld=True)
    return leaky
