from datetime import timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from annotation.models import Campaign, Entry
from webapp.challenges.models import Phase
from webapp.classes.grades import CANVAS_DROPS
from webapp.classes.models import Assignment, Classroom, Student
from webapp.pages.forms import Moment


class BudgetForm(forms.ModelForm):
    run_minutes = forms.IntegerField(label="Minutes of training for each student", min_value=0, max_value=10**6)

    class Meta:
        model = Classroom
        fields = ["run_minutes"]


class AssignmentForm(forms.ModelForm):
    points = forms.IntegerField(min_value=0, max_value=10_000)
    subject: str  # the field that says what is graded

    def __init__(self, data: Any, assignment: Assignment, **initial: Any) -> None:
        super().__init__(data, instance=assignment, initial={} if assignment.pk else initial)
        self.fields[self.subject].disabled = bool(assignment.pk)

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if dropped := next((words for words in CANVAS_DROPS if words in name.casefold()), None):
            raise ValidationError(f"Canvas drops a column that has “{dropped}” in its name. Choose another.")
        if self.instance.project.assignments.filter(name=name).exclude(pk=self.instance.pk or 0).exists():
            raise ValidationError("Another assignment has that name.")
        return name


class AnnotationForm(AssignmentForm):
    subject = "campaign"
    quota = forms.IntegerField(label="Responses from each student", min_value=1, max_value=100_000)
    due_at = Moment(label="Due")
    quality_points = forms.IntegerField(
        label="Points for quality",
        help_text="For responses that are not rejected and fail no gold.",
        min_value=0,
        max_value=10_000,
    )

    class Meta:
        model = Assignment
        fields = ["name", "campaign", "quota", "due_at", "points", "quality_points"]

    def __init__(self, data: Any, assignment: Assignment) -> None:
        super().__init__(data, assignment, quota=20, quality_points=5, due_at=timezone.now() + timedelta(days=7))
        free = Q(assignment=None) | Q(pk=assignment.campaign_id or 0)
        campaigns = Campaign.objects.filter(free, dataset__project=assignment.project, entry=Entry.OPEN)
        self.fields["campaign"].queryset = campaigns.order_by("-pk")  # type: ignore[attr-defined]
        self.fields["campaign"].help_text = "One with an open link. Its batch becomes the quota."
        self.fields["points"].label = "Points for participation"


class ChallengeForm(AssignmentForm):
    subject = "phase"
    target = forms.FloatField(
        label="Score for full marks",
        help_text="In the leaderboard's first column. A lower one earns its share. If empty, it is the best entry's.",
        min_value=0.1,
        required=False,
    )

    class Meta:
        model = Assignment
        fields = ["name", "phase", "points", "target"]

    def __init__(self, data: Any, assignment: Assignment) -> None:
        super().__init__(data, assignment)
        field: Any = self.fields["phase"]
        field.queryset = Phase.objects.filter(challenge__release__dataset__project=assignment.project).select_related(
            "challenge"
        )
        field.label_from_instance = lambda phase: f"{phase.challenge}: {phase}"


class ExtensionForm(forms.Form):
    student = forms.ModelChoiceField(Student.objects.none())
    until = Moment()

    def __init__(self, data: Any, assignment: Assignment) -> None:
        super().__init__(data)
        self.phase = assignment.phase
        self.fields["student"].queryset = assignment.project.students.all()  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.phase and self.phase.is_revealed:
            raise ValidationError("The private scores have been shown, so nobody can enter any more.")
