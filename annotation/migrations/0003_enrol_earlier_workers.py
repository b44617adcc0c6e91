"""Fill in, for campaigns and releases that exist already, what is now kept as they go."""

from collections import defaultdict

from django.db import migrations
from django.db.models import Count, Max, Sum

from annotation.models.campaigns import new_completion_codes
from annotation.models.workers import LAST_RANK


def fill_in(apps, schema_editor):  # type: ignore[no-untyped-def]
    Campaign, Release, Worker = (apps.get_model("annotation", name) for name in ("Campaign", "Release", "Worker"))
    for campaign in Campaign.objects.all():
        campaign.wanted, campaign.codes = campaign.slots.count(), new_completion_codes()
        campaign.save()
        marks = defaultdict(dict)
        for worker, state, count in campaign.responses.values_list("worker", "state").annotate(Count("pk")):
            marks[worker][state] = count
        work = campaign.responses.values_list("worker").annotate(Count("pk"), Sum("seconds"), Max("created_at"))
        for worker, count, seconds, latest in work:
            done = {"turn": count, "version": count, "seconds": seconds, "active_at": latest, "marks": marks[worker]}
            campaign.enrolments.create(worker_id=worker, stage="work", furthest=LAST_RANK, **done)

    for release in Release.objects.all():
        authors = Worker.objects.filter(
            responses__campaign__dataset=release.dataset_id,
            responses__campaign__flow__in=["caption", "question", "answer"],
            responses__state="accepted",
            responses__created_at__lte=release.created_at,
        )
        release.authors.set(authors.distinct())


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_crowd_studies")]
    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
