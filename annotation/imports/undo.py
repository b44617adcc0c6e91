"""Taking back what an import added, while nothing else builds on it."""

from django.db import IntegrityError, transaction

from annotation.imports.staging import discard
from annotation.models import Image, Source
from evaluation.errors import InputError


def obstacle(source: Source) -> str:
    """Why the import cannot be undone, if it cannot."""
    dataset = source.dataset
    if dataset.campaigns.exists():
        return "The dataset has a campaign, whose work may depend on this import."
    if dataset.sources.filter(pk__gt=source.pk).exists():
        return "A later import may depend on this one. Undo that first."
    if dataset.releases.filter(created_at__gt=source.touched_at) and Image.objects.filter(source=source).exists():
        return "Its photos are in a release."
    return ""


def undo(source: Source) -> None:
    """Its rows vanish at once. If this is cut short, the next import clears the rest away."""
    try:
        with transaction.atomic():
            if reason := obstacle(source):
                raise InputError(reason)
            Source.objects.filter(pk=source.pk).update(ready=False)
    except IntegrityError as error:
        raise InputError("Another import into the dataset is running. Wait for it.") from error
    discard(source)
