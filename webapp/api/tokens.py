"""The page on which people make and revoke their tokens."""

from django.contrib.auth.decorators import login_required
from django.forms import modelform_factory
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from webapp.api.models import Token
from webapp.pages.access import Request
from webapp.pages.forms import posted
from webapp.pages.lists import number, paged

TokenForm = modelform_factory(Token, fields=["name"], labels={"name": "What is it for?"})


@never_cache
@login_required
def tokens(request: Request) -> HttpResponse:
    if "revoke" in request.POST:
        request.user.tokens.filter(pk=number(request.POST, "revoke")).delete()
        return redirect("tokens")
    form = TokenForm(posted(request))
    secret = Token.objects.issue(request.user, form.cleaned_data["name"]) if form.is_valid() else ""
    page = paged(request, request.user.tokens.order_by("-pk"))
    return render(request, "api/tokens.html", {"form": TokenForm() if secret else form, "link": secret, "page": page})
