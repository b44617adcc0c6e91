"""How every form looks, and a field for many files."""

from datetime import datetime
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict


class Renderer(TemplatesSetting):
    form_template_name = "pages/form.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """What binds a form. Unlike `request.POST or None`, it binds an empty post too."""
    return request.POST if request.method == "POST" else None


class Moment(forms.DateTimeField):
    """In the reader's time zone."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and not 2000 <= value.year < 3000:
            raise forms.ValidationError("Check the year.")


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    widget = FilesInput

    def to_python(self, value: Any) -> list[Any]:
        return list(value or [])
