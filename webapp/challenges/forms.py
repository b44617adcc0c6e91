from datetime import timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

from annotation.models import Project, Release, Split
from evaluation.tasks import TASKS
from webapp.challenges.models import Challenge, Phase
from webapp.pages.forms import Moment


class ChallengeForm(forms.ModelForm):
    """What can change while it runs."""

    team_size = forms.IntegerField(label="Largest team", min_value=1, max_value=100, initial=1)

    class Meta:
        model = Challenge
        fields = ["name", "description", "audience", "team_size"]
        labels = {"audience": "Who sees the leaderboard"}
        widgets = {"description": forms.Textarea({"rows": 4})}


class NewChallengeForm(ChallengeForm):
    on = forms.ChoiceField(label="Task and release", help_text="The references of its test split stay hidden.")
    public_share = forms.IntegerField(
        label="Public part of the test split, in per cent",
        help_text="Scores on it show at once. The rest is private until a final phase closes.",
        min_value=1,
        max_value=100,
        initial=50,
    )
    field_order = ["name", "on", "public_share"]

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        releases = Release.objects.filter(dataset__project=project, withdrawn_at=None, withheld=False)
        self.options = {
            f"{release.pk}:{task.name}": (release, task, size)
            for release in releases.select_related("dataset").order_by("-pk")
            for task in TASKS.values()
            if (size := release.items.get(task.name, {}).get(Split.TEST))
        }
        self.fields["on"].choices = [  # type: ignore[attr-defined]
            (key, f"{task.title.capitalize()} on {release}: {size:,} test items")
            for key, (release, task, size) in self.options.items()
        ]

    def unsaved(self) -> Challenge:
        release, task, _ = self.options[self.cleaned_data["on"]]
        self.instance.release, self.instance.task_name = release, task.name
        self.instance.public_share = self.cleaned_data["public_share"]
        return self.instance


class PhaseForm(forms.ModelForm):
    prefix = "phase"
    opens_at = Moment(label="Opens")
    closes_at = Moment(label="Closes")
    daily_limit = forms.IntegerField(label="Submissions in any 24 hours", min_value=1, max_value=10**6, required=False)
    total_limit = forms.IntegerField(label="Submissions in all", min_value=1, max_value=10**6, required=False)

    class Meta:
        model = Phase
        fields = ["name", "opens_at", "closes_at", "daily_limit", "total_limit", "is_final"]
        labels = {"name": "The phase's name", "is_final": "Final: score the private part too, and show it at the close"}

    def __init__(self, data: Any, phase: Phase) -> None:
        others = phase.challenge.phases.exclude(pk=phase.pk or 0) if phase.challenge_id else Phase.objects.none()
        start = max([timezone.now(), *(other.closes_at for other in others)]).replace(second=0, microsecond=0)
        fresh = {"name": "Main", "opens_at": start, "closes_at": start + timedelta(days=14), "daily_limit": 5}
        super().__init__(data, instance=phase, initial={} if phase.pk else fresh)
        self.others, self.was_revealed = others, bool(phase.pk) and phase.is_revealed and phase.submissions.exists()
        self.fields["closes_at"].help_text = f"Times are in your zone, {timezone.get_current_timezone_name()}."
        self.fields["total_limit"].help_text = "Limits are for each team. Leave one empty for none."
        self.fields["is_final"].help_text = "Once a final phase has closed, it cannot open again."
        self.latest = phase.submissions.counting().order_by("arrived_at").last() if phase.pk else None
        # Entries that were never scored on the private part cannot be, and what was shown cannot be unseen.
        self.fields["is_final"].disabled = bool(self.latest) and (self.was_revealed or not phase.is_final)

    def clean(self) -> None:
        opens, closes = self.cleaned_data.get("opens_at"), self.cleaned_data.get("closes_at")
        if not (opens and closes):
            return
        if closes <= opens:
            self.add_error("closes_at", "It must close after it opens.")
        elif self.latest and closes < min(
            self.instance.closes_at, self.latest.arrived_at.replace(second=0, microsecond=0)
        ):
            self.add_error("closes_at", "Submissions have arrived since then. Close it later, or remove them first.")
        elif other := self.others.filter(opens_at__lt=closes, closes_at__gt=opens).first():
            raise ValidationError(f"It overlaps the phase “{other}”.")
        elif self.was_revealed and closes > timezone.now():
            raise ValidationError("Its private scores have been shown, so it cannot open again. Add another phase.")
