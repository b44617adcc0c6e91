"""What a worker can do. Each request is one transaction, which holds their enrolment's lock."""

from collections.abc import Callable
from functools import wraps

from django.core.signing import BadSignature
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseForbidden
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.views.decorators.http import require_GET, require_POST

from annotation import photos
from annotation.campaigns import responses
from annotation.campaigns.tickets import EARLIER, Ticket, unseal
from annotation.campaigns.turns import may_work, next_tasks
from annotation.flows import FLOWS
from annotation.flows.base import ResponseForm
from annotation.models import Campaign, Enrolment, Image, Response, Ruling
from annotation.people.enrolments import locking
from annotation.quality import reports
from annotation.robot import robots
from annotation.workers import endings
from annotation.workers.cookies import enrolment_id, recognise
from annotation.workers.entry import is_someone_else, welcome
from annotation.workers.panels import response_form, show_feedback, show_next, show_task
from annotation.workers.screen import home
from annotation.writing import in_turn


def as_worker(view: Callable[[HttpRequest, Enrolment], HttpResponse]) -> Callable[[HttpRequest, str], HttpResponse]:
    @wraps(view)
    def locked(request: HttpRequest, token: str) -> HttpResponse:
        with in_turn():
            if enrolment := recognise(request, token, locking()):
                before = vars(enrolment).copy()
                response = view(request, enrolment)
                enrolment.save(update_fields=[name for name in before if before[name] != getattr(enrolment, name)])
        if not enrolment:
            response = _turn_away(request, token)
        response.headers["Cache-Control"] = "no-store"
        return response

    return locked


@as_worker
def work(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    campaign = enrolment.campaign
    if request.method == "POST":
        return _respond(request, enrolment)
    if is_someone_else(request, enrolment):
        return welcome(request, campaign)
    response = show_next(request, enrolment)
    if campaign.robot and isinstance(response, TemplateResponse):
        response.add_post_render_callback(lambda _: robots().wake(campaign))  # by then the lock is free
    return response


@require_POST
def ask(request: HttpRequest, token: str) -> HttpResponse:
    """Like a post to `work`, for a form that first hears from the robot. No lock is held while it waits."""
    if enrolment := recognise(request, token, Enrolment.objects.select_related("campaign", "worker")):
        ticket = _ticket(request, enrolment)
        form, _ = _posted(request, enrolment, ticket)
        if (form.fixing or may_work(enrolment)) and form.is_valid() and form.consult():
            return show_task(request, enrolment, ticket, form)
    return work(request, token)


@require_POST
@as_worker
def ready(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    """They have read the instructions."""
    if enrolment.stage == Enrolment.Stage.BRIEFING:
        responses.clock(enrolment)
        enrolment.stage = Enrolment.Stage.PRACTICE
    return redirect(home(enrolment.campaign))


@require_POST
@as_worker
def pass_over(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    ticket, reason = _ticket(request, enrolment), request.POST.get("report", "")
    if not may_work(enrolment) or responses.earlier_response(enrolment, ticket):
        return _go_on(request, enrolment)
    if reason in reports.REASONS:
        reports.report(enrolment, ticket, reason)
        return _go_on(request, enrolment, "Thank you for reporting it. You will not see that photo again.")
    responses.pass_over(enrolment, ticket, Response.State.SKIPPED)
    return _go_on(request, enrolment, "Skipped.")


@require_GET
@as_worker
def fix(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    if not (last := responses.last_response(enrolment)):
        return show_next(request, enrolment)
    if reason := responses.why_final(enrolment, last):
        return show_next(request, enrolment, f"Your last one can no longer be changed. {reason}")
    ticket = Ticket(last.item, last.image_id, EARLIER)
    form = response_form(None, enrolment, ticket, fixing=True)
    form.initial = last.data
    return show_task(request, enrolment, ticket, form)


@require_GET
@as_worker
def resume(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    """The task that a browser has unsent text for, even if its lease has run out. No content, if it is over."""
    ticket = _ticket(request, enrolment)
    if (
        responses.earlier_response(enrolment, ticket)
        or Ruling.objects.filter(image=ticket.image, removed=True).exists()
    ):
        return HttpResponse(status=204)
    if not may_work(enrolment):
        return HttpResponseForbidden()
    form = response_form(None, enrolment, ticket)
    return show_task(request, enrolment, ticket, form, receipt="Here is the one that you had begun.")


@require_POST
@as_worker
def finish(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    """Stop waiting for tasks, and get the code."""
    if enrolment.campaign.batch and not enrolment.worker.blocked and not next_tasks(enrolment):
        endings.finish(enrolment)
    return redirect(home(enrolment.campaign))


def photo(request: HttpRequest, token: str, key: str) -> FileResponse:
    """A worker sees only the photos of tasks that they were given."""
    try:
        [image] = unseal("photo", enrolment_id(request, token), key)
    except BadSignature as error:
        raise Http404 from error
    return photos.resized_response(get_object_or_404(Image.with_staged.only("sha256"), pk=image).sha256, "large")


def _respond(request: HttpRequest, enrolment: Enrolment) -> HttpResponse:
    ticket, pasted = _ticket(request, enrolment), bool(request.POST.get("pasted"))
    form, earlier = _posted(request, enrolment, ticket)
    if not (earlier or may_work(enrolment)):
        return _not_saved(request, enrolment, "Your part had ended.")
    if not form.is_valid():
        return show_task(request, enrolment, ticket, form)
    if earlier:
        return _respond_again(request, enrolment, ticket, form, earlier)

    on_time = ticket.turn == enrolment.turn
    response = responses.submit(enrolment, ticket, form.cleaned_data, pasted)
    if response.state == Response.State.PRACTICE:
        return show_feedback(request, enrolment, response)
    unheard = enrolment.campaign.robot and not form.is_answered
    return _go_on(request, enrolment, "Saved. The robot is away just now." if unheard else "Saved.", moved_on=on_time)


def _respond_again(
    request: HttpRequest, enrolment: Enrolment, ticket: Ticket, form: ResponseForm, earlier: Response
) -> HttpResponse:
    """The same form once more, a fix, or other text for the task from a second tab."""
    if form.cleaned_data == earlier.data:
        practice = earlier.state == Response.State.PRACTICE
        return show_feedback(request, enrolment, earlier) if practice else _go_on(request, enrolment, "Saved.")
    if reason := responses.why_final(enrolment, earlier):
        return _not_saved(request, enrolment, reason)
    if ticket.turn != EARLIER:
        return show_task(
            request,
            enrolment,
            ticket._replace(turn=EARLIER),
            form,
            first=FLOWS[enrolment.campaign.flow].describe(earlier.data),
        )
    responses.revise(enrolment, earlier, form.cleaned_data, bool(request.POST.get("pasted")))
    return _go_on(request, enrolment, "Changed.")


def _posted(request: HttpRequest, enrolment: Enrolment, ticket: Ticket) -> tuple[ResponseForm, Response | None]:
    earlier = responses.earlier_response(enrolment, ticket)
    return response_form(request.POST, enrolment, ticket, fixing=earlier is not None), earlier


def _not_saved(request: HttpRequest, enrolment: Enrolment, reason: str) -> HttpResponse:
    typed = f" You had typed: {text[:400]}" if (text := request.POST.get("text")) else ""
    return show_next(request, enrolment, f"That one was not saved. {reason}{typed}")


def _go_on(request: HttpRequest, enrolment: Enrolment, receipt: str = "", moved_on: bool = False) -> HttpResponse:
    if "HX-Request" in request.headers:
        return show_next(request, enrolment, receipt, moved_on)
    return redirect(home(enrolment.campaign))


def _ticket(request: HttpRequest, enrolment: Enrolment) -> Ticket:
    try:
        return Ticket.read((request.POST or request.GET).get("ticket", ""), enrolment.pk)
    except BadSignature as error:
        raise Http404 from error


def _turn_away(request: HttpRequest, token: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, token=token)
    if "HX-Request" in request.headers:
        return HttpResponseForbidden()  # the page keeps what was typed, and says to reload
    return welcome(request, campaign)
