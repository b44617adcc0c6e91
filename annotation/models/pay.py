from django.conf import settings
from django.db import models
from django.db.models import Q

from annotation.models.campaigns import Campaign
from annotation.models.workers import Enrolment


class Payout(models.Model):
    """One export of what was owed. Stumper never pays by itself."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="payouts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    downloaded_at = models.DateTimeField(null=True)  # until then, it can be discarded
    paid_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Payout {self.pk}"


class Payment(models.Model):
    payout = models.ForeignKey(Payout, models.CASCADE, related_name="payments")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="payments")
    approved = models.BooleanField()
    reward = models.DecimalField(max_digits=10, decimal_places=2)
    bonus = models.DecimalField(max_digits=10, decimal_places=2)

    class Meta:
        constraints = [models.UniqueConstraint("enrolment", condition=Q(approved=True), name="one_approval")]

    def __str__(self) -> str:
        return f"Payment {self.pk}"
