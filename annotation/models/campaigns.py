import secrets
from decimal import Decimal

from django.db import models

from annotation.models.datasets import Dataset, Image, Source

CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is taken for another


def new_token() -> str:
    return secrets.token_urlsafe(16)


def new_code(length: int = 8) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


def clean_code(typed: str) -> str:
    return "".join(filter(str.isalnum, typed)).upper()


def new_completion_codes() -> dict[str, str]:
    return {outcome: new_code() for outcome in Outcome.values}


class Entry(models.TextChoices):
    """How workers get in."""

    OPEN = "open", "An open link"
    CODE = "code", "A personal code for each worker"
    PROLIFIC = "prolific", "Prolific"
    PLATFORM = "platform", "Another platform"


class Outcome(models.TextChoices):
    """How a worker's part ends. Each has its own completion code."""

    COMPLETED = "completed", "Completed"
    NO_CONSENT = "no_consent", "No consent"
    SCREENED_OUT = "screened_out", "Screened out"
    FAILED_CHECKS = "failed_checks", "Failed attention checks"


class Currency(models.TextChoices):
    USD = "USD", "$"
    GBP = "GBP", "£"
    EUR = "EUR", "€"


class Campaign(models.Model):
    """One flow, run over part of a dataset. Workers change `wanted`, so save only the fields that you mean to."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="campaigns")
    source = models.OneToOneField(Source, models.CASCADE, related_name="campaign")
    name = models.CharField(max_length=100)
    flow = models.CharField(max_length=32)
    instructions = models.TextField()
    per_item = models.PositiveSmallIntegerField()
    split = models.CharField(max_length=8, blank=True)  # blank for all of them
    image_limit = models.PositiveIntegerField(null=True, blank=True)
    options = models.JSONField(default=dict)  # the flow's own
    follows = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="followers")
    robot = models.BigIntegerField(null=True, blank=True)  # see annotation/robot.py
    wanted = models.BigIntegerField(default=0)  # its slots that are not closed
    paused = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    token = models.CharField(max_length=32, unique=True, default=new_token)  # the secret in the workers' link
    entry = models.CharField(max_length=16, choices=Entry, default=Entry.OPEN)
    id_parameter = models.SlugField(blank=True, db_index=False)  # in which another platform sends its id
    return_link = models.CharField(max_length=1000, blank=True)  # to another platform
    consent = models.TextField(blank=True)
    batch = models.PositiveIntegerField(null=True, blank=True)  # the responses that earn a completion code
    codes = models.JSONField(default=new_completion_codes)

    needs_review = models.BooleanField(default=False)
    gold_every = models.PositiveSmallIntegerField(null=True, blank=True)  # one task in so many is gold
    gold_threshold = models.PositiveSmallIntegerField(default=60)  # per cent
    practice_threshold = models.PositiveSmallIntegerField(default=0)

    currency = models.CharField(max_length=3, choices=Currency, default=Currency.USD)
    rate = models.DecimalField(max_digits=8, decimal_places=4, default=Decimal(0))  # for each response
    reward = models.DecimalField(max_digits=8, decimal_places=2, default=Decimal(0))  # that a platform pays itself
    hourly_target = models.DecimalField(max_digits=6, decimal_places=2, default=Decimal(15))

    def __str__(self) -> str:
        return self.name

    @property
    def on_platform(self) -> bool:
        return self.entry in (Entry.PROLIFIC, Entry.PLATFORM)

    @property
    def entry_parameter(self) -> str:
        """The part of the link's query that says who has come."""
        names: dict[str, str] = {Entry.CODE: "code", Entry.PROLIFIC: "PROLIFIC_PID", Entry.PLATFORM: self.id_parameter}
        return names.get(self.entry, "")


class Gold(models.Model):
    """An item whose right response is known. It tests workers unseen or, in the practice round, with feedback."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="gold", db_index=False)
    item = models.BigIntegerField()
    image = models.ForeignKey(Image, models.CASCADE, related_name="+")
    expected = models.CharField(max_length=400)  # in the flow's own notation
    practice = models.BooleanField(default=False)
    feedback = models.CharField(max_length=400, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "item", name="one_gold_an_item")]

    def __str__(self) -> str:
        return self.expected


class Ruling(models.Model):
    """What became of an image that workers reported. It holds for all of the dataset's campaigns."""

    image = models.OneToOneField(Image, models.CASCADE, related_name="ruling")
    removed = models.BooleanField()
    final = models.BooleanField()  # made by a researcher, and not by the number of reports

    def __str__(self) -> str:
        return "removed" if self.removed else "kept"


class Findings(models.Model):
    """What a campaign's responses say, kept because it takes a pass over all of them."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    version = models.BigIntegerField()
    data = models.JSONField()
    seconds = models.FloatField()  # that it took
    made_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Findings of {self.campaign}"
