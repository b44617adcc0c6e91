"""Describe a photo in one sentence, as in MS COCO (Chen et al. 2015)."""

from django.core.exceptions import ValidationError

from annotation.flows.base import Flow, Line, ResponseForm, origin, words
from annotation.models import Caption, Response

FEWEST_WORDS = 8
EMPTY_OPENINGS = (["there", "is"], ["there", "are"], ["there's"], ["there\u2019s"])


class CaptionForm(ResponseForm):
    text = Line(missing="Write a sentence about the photo.", max_length=400)

    def clean_text(self) -> str:
        text = self.cleaned_data["text"]
        said = words(text)
        if any(said[: len(opening)] == opening for opening in EMPTY_OPENINGS):
            raise ValidationError("Do not open with “There is” or “There are”. Start with what you see.")
        if len(said) < FEWEST_WORDS:
            raise ValidationError(f"Use at least {FEWEST_WORDS} words. You have {len(said)}.")
        return text


class CaptionFlow(Flow):
    name = "caption"
    title = "Write captions"
    summary = "Each worker describes a photo in one sentence, as in MS COCO."
    noun = "caption"
    per_item = 5
    form = CaptionForm
    instructions = """Tell someone who cannot see the photo what it shows, in one English sentence.
- Use at least 8 words.
- Cover what matters in the scene, and leave out the small stuff.
- Start with the subject, not with “There is”.
- Stick to what is visible: not what came before, what comes next, or what anyone might be saying.
- Give nobody a name."""

    def save(self, response: Response) -> None:
        Caption.objects.create(
            **origin(response),
            dataset_id=response.campaign.dataset_id,
            image_id=response.item,
            text=response.data["text"],
        )
