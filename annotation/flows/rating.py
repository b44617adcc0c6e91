"""Rate a caption on a six-point scale, without knowing who or what wrote it."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from annotation.candidates import copy_references
from annotation.flows.base import Flow, OptionsForm, ResponseForm, origin
from annotation.models import Campaign, Candidate, Image, Rating, Response

SCALE = ("Strongly disagree", "Disagree", "Slightly disagree", "Slightly agree", "Agree", "Strongly agree")
CRITERIA = {
    "accurate": "It describes the photo accurately.",
    "grammatical": "Its grammar is correct.",
    "truthful": "It contains no wrong information.",
    "relevant": "It is relevant to this photo.",
    "creative": "It is creative.",
    "human-like": "It sounds as if a person wrote it.",
}


def as_sentence(caption: str) -> str:
    """Models write “a dog runs .”, and people “A dog runs.” Shown alike, neither gives itself away."""
    text = re.sub(r" (?=[.,;:!?]|'s\b|n't\b)", "", " ".join(caption.split()))
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".") if text else "(no caption)"


class RatingForm(ResponseForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.caption = as_sentence(self.item.text)
        for criterion in self.campaign.options["criteria"]:
            self.fields[criterion] = forms.TypedChoiceField(
                label=CRITERIA[criterion],
                choices=list(enumerate(SCALE, 1)),
                coerce=int,
                error_messages={"required": "Choose how far you agree."},
            )


class RatingOptions(OptionsForm):
    systems = forms.TypedMultipleChoiceField(
        label="Captions from the leaderboard",
        help_text="To add an entry here, open it on its leaderboard and choose “Have people rate it”.",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    references = forms.BooleanField(
        label="The dataset's own captions",
        help_text="Those of the test split are never shown to workers.",
        required=False,
    )
    criteria = forms.MultipleChoiceField(
        label="Statements to rate",
        choices=list(CRITERIA.items()),
        initial=["accurate"],
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        systems = self.dataset.systems.filter(is_references=False).order_by("-pk")
        self.fields["systems"].choices = list(systems.values_list("pk", "name"))  # type: ignore[attr-defined]

    def clean(self) -> None:
        if not (self.cleaned_data.get("systems") or self.cleaned_data.get("references")):
            raise ValidationError("Choose some captions to rate.")


class RatingFlow(Flow):
    name = "rating"
    title = "Rate captions"
    summary = "Workers rate captions from 1 to 6, shuffled, and blind to who or what wrote them."
    noun = "rating"
    item_noun = "caption"
    per_item = 3
    form = RatingForm
    options_form = RatingOptions
    model = Candidate
    shuffled = True
    instructions = """Read the caption under the photo, and say how far you agree with each statement about it.
- 1 means that you strongly disagree, and 6 that you strongly agree.
- Judge each statement by itself: a caption can be well written and still wrong.
- People wrote some captions and programs wrote others. You will not be told which."""

    def items(self, campaign: Campaign, images: QuerySet[Image]) -> QuerySet[Any, tuple[int, int, int | None]]:
        candidates = Candidate.objects.filter(system__in=campaign.options["systems"], image__in=images)
        if campaign.options["references"]:
            # Beside other systems, people's captions are rated on the same photos.
            wanted = images.filter(pk__in=candidates.values("image")) if campaign.options["systems"] else images
            candidates |= copy_references(campaign.dataset, wanted)
        return candidates.values_list("pk", "image", "copy_of__response__worker")

    def example(self, image: Image) -> Candidate:
        return Candidate(image=image, text="A caption will stand here.")

    def save(self, response: Response) -> None:
        Rating.objects.bulk_create(
            Rating(**origin(response), candidate_id=response.item, criterion=criterion, value=value)
            for criterion, value in response.data.items()
        )

    def describe(self, data: dict[str, Any]) -> str:
        return ", ".join(f"{criterion}: {value}" for criterion, value in data.items())
