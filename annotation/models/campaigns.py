import secrets

from django.db import models
from django.db.models import F, Q

from annotation.models.datasets import Dataset, Image, Source


def new_token() -> str:
    return secrets.token_urlsafe(16)


def new_pseudonym() -> str:
    return f"w-{secrets.token_hex(6)}"


class Campaign(models.Model):
    """One flow, run over part of a dataset."""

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
    token = models.CharField(max_length=32, unique=True, default=new_token)  # the secret in the workers' link
    paused = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Worker(models.Model):
    """Someone who annotates, known only by a pseudonym that their browser keeps."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="workers")
    pseudonym = models.CharField(max_length=32, unique=True, default=new_pseudonym)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.pseudonym


class Response(models.Model):
    """What a worker sent. It is kept whether or not it became an annotation."""

    class State(models.TextChoices):
        ACCEPTED = "accepted"
        SURPLUS = "surplus"  # it came after its lease had run out and others had taken the item's slots

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="responses")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="responses", db_index=False)
    item = models.BigIntegerField()
    image = models.ForeignKey(Image, models.CASCADE, related_name="+")
    key = models.CharField(max_length=32)  # the same for every sending of one form
    state = models.CharField(max_length=16, choices=State, default=State.ACCEPTED)
    data = models.JSONField()
    seconds = models.FloatField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("worker", "campaign", "item", name="one_response_a_worker_an_item")]

    def __str__(self) -> str:
        return f"Response {self.pk}"


class Slot(models.Model):
    """One wanted response. Ten answers are ten slots, so an eleventh has nowhere to go."""

    class State(models.TextChoices):
        WAITING = "waiting"  # for the item's previous slot to be filled
        OPEN = "open"
        LEASED = "leased"
        FILLED = "filled"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="slots", db_index=False)
    item = models.BigIntegerField()  # the primary key of whatever the flow works on: an image, a question, ...
    number = models.PositiveSmallIntegerField()
    rank = models.BigIntegerField()  # items are handed out in this order
    image = models.ForeignKey(Image, models.CASCADE, related_name="+")
    author = models.ForeignKey(Worker, models.CASCADE, null=True, related_name="+", db_index=False)  # of the item
    state = models.CharField(max_length=8, choices=State)
    worker = models.ForeignKey(Worker, models.CASCADE, null=True, related_name="+", db_index=False)
    leased_until = models.DateTimeField(null=True)
    response = models.OneToOneField(Response, models.RESTRICT, null=True, related_name="slot")

    class Meta:
        indexes = [models.Index(fields=["campaign", "rank"], condition=Q(state="open"), name="open_slots")]
        constraints = [
            models.UniqueConstraint("campaign", "item", "number", name="slot_numbers_differ"),
            models.UniqueConstraint("campaign", "item", "worker", name="one_slot_a_worker_an_item"),
            models.UniqueConstraint("campaign", "worker", condition=Q(state="leased"), name="one_lease_a_worker"),
            models.CheckConstraint(condition=~Q(worker=F("author")) | Q(worker=None), name="never_the_author"),
            models.CheckConstraint(
                condition=Q(state__in=["waiting", "open"], worker=None, response=None)
                | Q(state="leased", worker__isnull=False, leased_until__isnull=False, response=None)
                | Q(state="filled", worker__isnull=False, response__isnull=False),
                name="slot_state_fits",
            ),
        ]

    def __str__(self) -> str:
        return f"Slot {self.number} of item {self.item}"
