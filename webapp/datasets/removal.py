"""Undoing an import, and deleting a dataset."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.imports.undo import undo
from annotation.models import Dataset, Response, Source
from webapp.jobs.attempt import Attempt
from webapp.jobs.models import Job
from webapp.jobs.queue import cancel, enqueue
from webapp.jobs.views import await_result
from webapp.pages.access import Request, page_of, require_owner


@require_POST
@page_of(Source, "dataset.project_id", staff=True)
def ask_to_undo(request: Request, source: Source) -> HttpResponse:
    if not source.report:
        raise Http404
    arguments = {"dataset": source.dataset_id, "source": source.pk}
    return await_result(
        enqueue("undo", f"Undo the import of {source}", request.member.project, request.user, **arguments)
    )


def undo_import(attempt: Attempt, dataset: int, source: int) -> dict[str, str]:
    if row := Source.objects.filter(pk=source).first():
        undo(row)
    return {"url": reverse("dataset", args=[dataset])}


@page_of(Dataset)
def ask_to_delete(request: Request, dataset: Dataset) -> HttpResponse:
    require_owner(request)
    if request.POST.get("name", "").strip() == dataset.name:
        return await_result(enqueue("delete", f"Delete {dataset}", dataset.project, request.user, dataset=dataset.pk))
    responses = Response.objects.filter(campaign__dataset=dataset).count()
    return render(request, "datasets/delete.html", {"dataset": dataset, "responses": responses})


def delete_dataset(attempt: Attempt, dataset: int) -> dict[str, str]:
    for training in Job.objects.filter(run__release__dataset=dataset):
        cancel(training)
    Dataset.objects.filter(pk=dataset).delete()
    return {"url": reverse("datasets", args=[attempt.job.project_id])}
