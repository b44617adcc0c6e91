"""Gunicorn as a child of `stumper serve`, which has opened the socket."""

import gc
import os
import resource
import sys
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from webapp.processes import end_with_parent
from webapp.startup import load_django

REQUESTS_BETWEEN_CLOSES = 20


class Web(BaseApplication):
    def __init__(self, socket: int) -> None:
        self.socket = socket
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.socket}",
            "workers": os.environ.get("WEB_CONCURRENCY") or min(os.cpu_count() or 1, 4),
            "threads": 8,
            "keepalive": 75,  # longer than a proxy keeps its own connections, so that it never reuses a closed one
            "pre_request": _spread_connections,
            "preload_app": True,
            "graceful_timeout": 5,
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        load_django()
        get_resolver().reverse_dict  # noqa: B018  Import every view once, before the fork.
        _allow_open_files(settings.DATA_UPLOAD_MAX_NUMBER_FILES + 200)  # Django keeps each file of an upload open
        handler = WSGIHandler()
        gc.freeze()  # what is loaded by now is never garbage, and forked processes go on sharing it
        gc.set_threshold(20_000)  # the ORM makes thousands of short-lived objects in a request
        return handler


def _spread_connections(worker: Any, request: Any) -> None:
    """Connections that open at a quiet time all go to one process. Closing some lets the others take them."""
    if worker.nr % REQUESTS_BETWEEN_CLOSES == 0:
        request.force_close()


def _allow_open_files(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


if __name__ == "__main__":
    end_with_parent()
    Web(int(sys.argv[1])).run()
