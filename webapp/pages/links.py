"""Links for other people. They come from STUMPER_URL, and never from a request's headers."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings


def absolute(path: str) -> str:
    return settings.STUMPER_URL + path


def only_this_machine() -> bool:
    """Whether nobody else can follow our links."""
    host = urlsplit(settings.STUMPER_URL).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
