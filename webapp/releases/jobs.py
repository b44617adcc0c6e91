from django.contrib.auth.models import User
from django.urls import reverse

from annotation.models import Dataset
from annotation.releases.make import make_release
from webapp.jobs.attempt import Attempt
from webapp.jobs.models import Job
from webapp.jobs.queue import enqueue


def ask_for_release(dataset: Dataset, user: User) -> Job:
    return enqueue("release", f"Release {dataset}", dataset.project, user, dataset=dataset.pk)


def release(attempt: Attempt, dataset: int) -> dict[str, str]:
    made = make_release(Dataset.objects.get(pk=dataset), attempt.progress)
    if made.created_at < attempt.job.created_at:
        attempt.log(f"Nothing has changed since {made}.")
        return {"url": reverse("release", args=[made.pk], query={"unchanged": 1})}
    return {"url": reverse("release", args=[made.pk])}
