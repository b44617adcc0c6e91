from typing import Any

from django import forms

from annotation.flows import FLOWS
from annotation.flows.base import Flow
from annotation.models import Campaign, Dataset, Split


class WordingForm(forms.ModelForm):
    """What can still change after the launch."""

    class Meta:
        model = Campaign
        fields = ["name", "instructions"]
        help_texts = {
            "name": "Workers do not see it.",
            "instructions": "Plain text. A line that starts with “- ” is a bullet.",
        }


class LaunchForm(WordingForm):
    per_item = forms.IntegerField(min_value=1, max_value=100)
    split = forms.ChoiceField(label="Images", required=False)
    image_limit = forms.IntegerField(
        label="At most this many images",
        help_text="A random sample. Leave it empty for all of them.",
        required=False,
        min_value=1,
        max_value=10**9,
    )
    field_order = ["name", "follows", "split", "image_limit", "per_item", "with_follower"]

    def __init__(self, data: Any, *, dataset: Dataset, flow: Flow) -> None:
        defaults = {"name": f"{flow.title}: {dataset}"[:100], "instructions": flow.instructions}
        super().__init__(data, initial=defaults | {"per_item": flow.per_item})
        self.fields["per_item"].label = f"{flow.noun.capitalize()}s for each {flow.item_noun}"
        self.fields["per_item"].help_text = "Each comes from a different worker."
        splits = [(split.value, f"The {split.label} split") for split in Split]
        self.fields["split"].choices = [("", "All splits"), *splits]  # type: ignore[attr-defined]

        if flow.feeds:
            follower = FLOWS[flow.feeds]
            self.fields["with_follower"] = forms.BooleanField(
                label=f"Also launch a campaign for {follower.per_item} {follower.noun}s to each {flow.noun}",
                help_text=f"It has its own link, and gets each {flow.noun} as soon as it is sent.",
                initial=True,
                required=False,
            )
        feeders = dataset.campaigns.filter(flow__in=[name for name, other in FLOWS.items() if other.feeds == flow.name])
        if feeders:
            self.fields["follows"] = forms.ModelChoiceField(
                feeders,
                label=f"{flow.item_noun.capitalize()}s from",
                help_text="A campaign also passes on those that it collects later.",
                empty_label="The whole dataset, as it is now",
                required=False,
            )
        self.order_fields(self.field_order)

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("follows") and (given.get("split") or given.get("image_limit")):
            self.add_error("follows", "It gets all that this campaign collects, so choose all splits and no limit.")
