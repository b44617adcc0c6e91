"""The page on which owners invite people and set their roles."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Membership, Project, Role
from webapp.accounts.models import Invitation
from webapp.pages.access import Request, page_of, require, require_owner
from webapp.pages.links import only_this_machine
from webapp.pages.lists import searched


@page_of(Project, "pk", staff=True)
def people(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST" and (role := request.POST.get("role", "")) in Role.values:
        require_owner(request)
        project.invitations.create(role=role)
        return redirect("people", project.pk)
    members = project.memberships.select_related("user").order_by("role", "user__username")
    context = {
        "page": searched(request, members, "user__username", "role"),
        "invitations": Invitation.objects.valid().filter(project=project).order_by("-pk"),
        "roles": Role.values,
        "only_this_machine": only_this_machine(),
    }
    return render(request, "accounts/people.html", context)


@require_POST
@page_of(Invitation)
def revoke(request: Request, invitation: Invitation) -> HttpResponse:
    require_owner(request)
    invitation.delete()
    return redirect("people", request.member.project_id)


@require_POST
@page_of(Membership)
@transaction.atomic
def change_member(request: Request, membership: Membership) -> HttpResponse:
    """Nobody changes their own role, so a project always keeps an owner."""
    list(Membership.objects.filter(project=membership.project_id, role=Role.OWNER).select_for_update())
    still_owner = Membership.objects.filter(pk=request.member.pk, role=Role.OWNER).exists()
    require(still_owner and membership != request.member, "Only another of the project's owners can do that.")
    if "remove" in request.POST:
        membership.delete()
        messages.success(request, f"{membership.user} is no longer in the project.")
    elif (role := request.POST.get("role", "")) in Role.values:
        membership.role = role
        membership.save()
        messages.success(request, f"{membership.user} now has the role {role}.")
    return redirect("people", request.member.project_id)
