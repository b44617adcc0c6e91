from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.accounts.invitations import accept
from webapp.accounts.models import Invitation
from webapp.pages.forms import posted


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.valid().filter(token=token).first()
    if not invitation:
        return render(request, "accounts/spent.html", status=404)
    landing = redirect("project", invitation.project_id) if invitation.project_id else redirect("home")

    if request.user.is_authenticated:
        if request.method == "POST":
            accept(invitation, request.user)
            return landing
        return render(request, "accounts/join.html", {"invitation": invitation})

    form: UserCreationForm = UserCreationForm(posted(request))
    form.fields["username"].help_text = "Letters, digits and @ . + - _"
    form.fields["password1"].help_text = "At least 8 characters, and not a common password."
    form.fields["password2"].help_text = ""
    if form.is_valid():
        user = form.save(commit=False)
        try:
            accept(invitation, user)
        except IntegrityError:
            form.add_error("username", "Someone has just taken that name.")
        else:
            login(request, user)
            return landing
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})
