"""Signs that a response deserves a look. Dictation and assistive input raise them too, so none ever rejects."""

from annotation.flows import FLOWS
from annotation.models import Enrolment, Response

FAST, PASTED, REPEAT = FLAGS = ("fast", "pasted", "repeat")
REMEMBERED = 10


def raise_flags(enrolment: Enrolment, response: Response, pasted: bool) -> None:
    flow = FLOWS[enrolment.campaign.flow]
    label = flow.label(response.data)
    raised = {
        FAST: response.seconds < flow.least_seconds(response.data),
        PASTED: pasted,
        REPEAT: flow.repeats(label, enrolment.recent),
    }
    response.flags = " ".join(flag for flag in FLAGS if raised[flag])
    if response.flags:
        response.review = Response.Review.DUE
    enrolment.recent = [*enrolment.recent, label][-REMEMBERED:]
