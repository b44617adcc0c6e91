"""The Celery app. Its one message says that a queue may have work, so losing or repeating one does no harm."""

from functools import cache

from celery import Celery
from django.conf import settings

from webapp.home import made_folder

WAKE = "stumper.wake"


@cache
def celery_app() -> Celery:
    app = Celery("stumper", fixups=[])
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,  # a page does not wait for a broker that is down
        broker_connection_max_retries=None,  # a worker does
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=1,
    )
    if settings.STUMPER_BROKER_URL:
        app.conf.broker_url = settings.STUMPER_BROKER_URL
        app.conf.broker_transport_options = {"socket_connect_timeout": 2, "max_retries": 0}
        app.conf.worker_disable_prefetch = True  # so that no message waits behind a long job
    else:
        folder = str(made_folder("messages"))
        app.conf.broker_url, app.conf.broker_transport = "localhost", "webapp.jobs.transport:Transport"
        app.conf.broker_transport_options = {
            "data_folder_in": folder,
            "data_folder_out": folder,
            "polling_interval": 0.1,
        }
    return app


def wake(queue: str) -> None:
    celery_app().send_task(WAKE, args=[queue], queue=queue, ignore_result=True)
