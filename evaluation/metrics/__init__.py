"""The registry of caption metrics. Each is named by import path, and loaded only when it is used."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from evaluation.errors import InputError

if TYPE_CHECKING:
    from evaluation.metrics.base import Metric

METRICS = {
    "bleu": "evaluation.metrics.bleu:Bleu",
    "meteor": "evaluation.metrics.meteor.metric:Meteor",
    "rouge": "evaluation.metrics.rouge:Rouge",
    "cider": "evaluation.metrics.cider:Cider",
}
STANDARD = ("bleu", "meteor", "rouge", "cider")


def metric_class(name: str) -> type["Metric"]:
    if name not in METRICS:
        raise InputError(f"There is no metric called {name!r}. Choose from {', '.join(METRICS)}.")
    return resolve_name(METRICS[name])
