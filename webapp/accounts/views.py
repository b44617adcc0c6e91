from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from webapp.accounts.invitations import accept
from webapp.accounts.models import Invitation
from webapp.pages.forms import posted


class AccountForm(UserCreationForm):
    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        self.fields["username"].help_text = "Letters, digits and @ . + - _"
        self.fields["password1"].help_text = "At least 8 characters, and not a common password."
        self.fields["password2"].help_text = ""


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

    form = AccountForm(posted(request))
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
