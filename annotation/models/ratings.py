"""Captions that are up for rating. They are kept apart from references, so that a model's never becomes one."""

from django.db import models

from annotation.models.annotations import Reviewed
from annotation.models.datasets import Dataset, Image


class System(models.Model):
    """Whatever wrote a set of candidates: a model, an uploaded file, or the dataset's own annotators."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="systems")
    name = models.TextField()
    is_references = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("dataset", condition=models.Q(is_references=True), name="one_reference_system")
        ]

    def __str__(self) -> str:
        return self.name


class Candidate(models.Model):
    system = models.ForeignKey(System, models.CASCADE, related_name="candidates")
    image = models.ForeignKey(Image, models.CASCADE, related_name="candidates")
    text = models.TextField()
    copy_of = models.OneToOneField("Caption", models.CASCADE, null=True, related_name="candidate")

    class Meta:
        constraints = [
            models.UniqueConstraint("system", "image", condition=models.Q(copy_of=None), name="one_output_an_image")
        ]

    def __str__(self) -> str:
        return self.text


class Rating(Reviewed):
    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="ratings")
    criterion = models.CharField(max_length=32)
    value = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"{self.criterion}: {self.value}"
