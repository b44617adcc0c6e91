"""The launch form, derived from a model's typed settings."""

from typing import Any, get_args

import msgspec
from django import forms
from django.core.exceptions import ValidationError

from annotation.models import Membership, Release
from evaluation.errors import InputError
from modeling.registry import BACKBONES, MODELS, require_torch
from modeling.spec import ModelSpec
from webapp.classes.budgets import minutes_left

NUMBERS = {int: forms.IntegerField, float: forms.FloatField}


def trainable_models(release: Release) -> list[ModelSpec]:
    items = {} if release.withdrawn_at else release.items
    return [spec for spec in MODELS.values() if "train" in items.get(spec.task, {})]


def why_no_training() -> str:
    """What to install, if anything."""
    try:
        require_torch()
    except InputError as error:
        return str(error)
    return ""


class RunForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="As it will stand on the leaderboard.")

    def __init__(self, data: Any, *, spec: ModelSpec, preset: str, name: str, member: Membership) -> None:
        super().__init__(data, initial={"name": name, **msgspec.structs.asdict(spec.resolve({"preset": preset}))})
        self.member = member
        for setting in msgspec.structs.fields(spec.settings):
            self.fields[setting.name] = _field(setting.name, *get_args(setting.type))

    def clean(self) -> None:
        if minutes_left(self.member) == 0:
            raise ValidationError("You have used up your time for runs. Ask your instructor for more.")

    @property
    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in self.cleaned_data.items() if key != "name"}


def _field(name: str, kind: Any, meta: Any) -> forms.Field:
    if kind in NUMBERS:
        return NUMBERS[kind](min_value=meta.ge, max_value=meta.le, help_text=meta.description)
    if kind is bool:
        return forms.BooleanField(required=False, help_text=meta.description)
    # On a page, nobody can name a path or a model of their own for the server to load.
    choices = BACKBONES.items() if name == "backbone" else [(value, value) for value in get_args(kind)]
    return forms.ChoiceField(choices=list(choices), help_text=meta.description)
