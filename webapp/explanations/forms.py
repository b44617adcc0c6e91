from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from annotation.models import Membership, Release
from webapp.leaderboards.boards import boards_of

MOST_REFERENCES = 50


class AnswerForm(forms.Form):
    example = {"output": "Two.", "references": "2\n2\ntwo\n3\n3\n3\n3\n3\n3\na few"}

    output = forms.CharField(label="Answer", max_length=1000)
    references = forms.CharField(
        label="People's answers", help_text="One on each line.", max_length=10_000, widget=forms.Textarea({"rows": 7})
    )

    def __init__(self, data: Any, member: Membership, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial or self.example)

    def clean_references(self) -> list[str]:
        lines = [line.strip() for line in self.cleaned_data["references"].splitlines() if line.strip()]
        if len(lines) > MOST_REFERENCES:
            raise ValidationError(f"Give at most {MOST_REFERENCES} lines.")
        return lines

    def arguments(self) -> dict[str, Any]:
        given = self.cleaned_data
        release, _, split = given.get("corpus", "").partition(":")
        where = {"release": int(release) if release else None, "split": split}
        return {"output": given["output"], "references": given["references"], **where}


class CaptionForm(AnswerForm):
    example = {
        "output": "A giraffe standing on top of a green field.",
        "references": "A young girl standing on top of a tennis court.",
    }

    corpus = forms.ChoiceField(
        label="CIDEr's weights", help_text="An n-gram weighs more, the fewer of these images have it.", required=False
    )

    def __init__(self, data: Any, member: Membership, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, member, initial)
        self.fields["output"].label, self.fields["references"].label = "Caption", "References"
        releases = (
            Release.objects.filter(dataset__project=member.project, withdrawn_at=None)
            .select_related("dataset")
            .order_by("-pk")
        )
        choices = [
            (f"{release.pk}:{board.split}", f"From {release}, {board.split_label}")
            for release in releases
            if member.is_staff or not release.withheld
            for board in boards_of(release)
            if board.task.outputs_are_captions and board.split not in member.hidden_splits
        ]
        self.fields["corpus"].choices = [*choices, ("", "None: leave CIDEr at 0")]  # type: ignore[attr-defined]
        self.fields["corpus"].initial = choices[0][0] if choices else ""


FORMS: dict[str, type[AnswerForm]] = {"captioning": CaptionForm, "vqa": AnswerForm}
