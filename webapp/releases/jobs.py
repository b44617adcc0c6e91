from django.urls import reverse

from annotation.models import Dataset
from annotation.releases.make import make_release
from webapp.jobs.attempt import Attempt


def release(attempt: Attempt, dataset: int) -> dict[str, str]:
    made = make_release(Dataset.objects.get(pk=dataset), attempt.progress)
    if made.created_at < attempt.job.created_at:
        attempt.log(f"Nothing has changed since {made}.")
        return {"url": reverse("release", args=[made.pk], query={"unchanged": 1})}
    return {"url": reverse("release", args=[made.pk])}
