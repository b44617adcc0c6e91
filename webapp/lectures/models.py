from django.db import models
from django.urls import reverse

from annotation.models import Image, Project
from annotation.models.campaigns import new_code
from webapp.jobs.models import Job
from webapp.pages.links import absolute


class Exercise(models.Model):
    class Stage(models.IntegerChoices):
        """What the projector shows. The label is on the button that leads there."""

        COLLECTING = 0, "Collect again"
        REPLIES = 1, "Reveal the replies"
        HISTOGRAM = 2, "Show the histogram"
        OUTPUT = 3, "Show the model's"
        SCORE = 4, "Work out its score"

    project = models.ForeignKey(Project, models.CASCADE, related_name="exercises")
    image = models.ForeignKey(Image, models.CASCADE, related_name="+")
    question = models.CharField(max_length=200, blank=True)  # blank for a caption
    run = models.ForeignKey("runs.Run", models.SET_NULL, null=True, blank=True, related_name="+")
    output = models.CharField(max_length=500, blank=True)  # the run's, or one that the instructor typed
    code = models.CharField(max_length=16, unique=True, default=new_code)
    stage = models.PositiveSmallIntegerField(choices=Stage, default=Stage.COLLECTING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # its result is the score's working
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.question or "Describe the photo in one sentence"

    def get_absolute_url(self) -> str:
        return reverse("exercise", args=[self.pk])

    @property
    def task(self) -> str:
        return "vqa" if self.question else "captioning"

    @property
    def link(self) -> str:
        return absolute(reverse("live", args=[self.code]))


class Reply(models.Model):
    """Nothing says whose it is, but for a random key in their browser."""

    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="replies", db_index=False)
    key = models.CharField(max_length=32)
    text = models.CharField(max_length=300)
    hidden = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("exercise", "key", name="one_reply_a_phone")]

    def __str__(self) -> str:
        return self.text
