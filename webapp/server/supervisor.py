"""Starting the web server and the workers, keeping them alive, and stopping them all."""

import logging
import signal
import socket
import time
from collections.abc import Callable, Sequence
from functools import partial

from evaluation.errors import InputError
from webapp import processes

logger = logging.getLogger(__name__)

EVERY_ADDRESS = ("0.0.0.0", "::")
SECONDS_TO_STOP = 12
SECONDS_BETWEEN_CHECKS = 2


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}. {error.strerror}. Try another --port or --host.") from error


def address_of(listener: socket.socket, host: str) -> str:
    name = socket.gethostname().lower() if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    return f"http://{name}:{listener.getsockname()[1]}"


def supervise(listener: socket.socket, queues: Sequence[str], once_started: Callable[[], None]) -> None:
    """Return after Ctrl-C or SIGTERM, when every child has ended."""
    starters = [partial(processes.Child, "webapp.server.web", listener.fileno(), files=[listener.fileno()])]
    starters += [partial(processes.Child, "webapp.server.worker", queue) for queue in queues]
    children = []
    _on_stop_signals(signal.default_int_handler)
    try:
        for start in starters:
            children.append(start())
        once_started()
        while True:
            time.sleep(SECONDS_BETWEEN_CHECKS)
            for position, child in enumerate(children):
                if child.has_ended():
                    logger.warning("%s ended, and is being started again", child.process.args)
                    processes.stop([child], patience=0)
                    children[position] = starters[position]()
    except KeyboardInterrupt:
        pass
    finally:
        _on_stop_signals(signal.SIG_IGN)
        processes.stop(children, SECONDS_TO_STOP)


def _on_stop_signals(handler: Callable | signal.Handlers) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)
