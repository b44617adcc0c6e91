from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

Handler = Callable[[HttpRequest], HttpResponse]


def guard(get_response: Handler) -> Handler:
    """Let pages load nothing from elsewhere, and let only people with an account send large requests."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and request.user.is_anonymous:
            return HttpResponse("That is too large. Sign in to upload files.", status=413, content_type="text/plain")
        response = get_response(request)
        response.headers["Content-Security-Policy"] = POLICY
        return response

    return middleware
