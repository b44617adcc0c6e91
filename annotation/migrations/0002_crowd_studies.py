from decimal import Decimal

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotation.models.campaigns


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("accepted", models.BooleanField()),
                ("size", models.PositiveIntegerField()),
                ("before", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("consent", models.CharField(blank=True, max_length=64)),
                (
                    "stage",
                    models.CharField(
                        choices=[("briefing", "Briefing"), ("practice", "Practice"), ("work", "Work")], max_length=16
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("completed", "Completed"),
                            ("no_consent", "No consent"),
                            ("screened_out", "Screened out"),
                            ("failed_checks", "Failed attention checks"),
                        ],
                        max_length=16,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("turn", models.PositiveIntegerField(default=0)),
                ("rank", models.BigIntegerField(default=-1)),
                ("furthest", models.BigIntegerField(default=-1)),
                ("last_item", models.BigIntegerField(null=True)),
                ("shown_at", models.DateTimeField(null=True)),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seconds", models.FloatField(default=0)),
                ("recent", models.JSONField(default=list)),
                ("marks", models.JSONField(default=dict)),
                ("excused", models.PositiveIntegerField(default=0)),
                ("version", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Findings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.BigIntegerField()),
                ("data", models.JSONField()),
                ("seconds", models.FloatField()),
                ("made_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Gold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("item", models.BigIntegerField()),
                ("expected", models.CharField(max_length=400)),
                ("practice", models.BooleanField(default=False)),
                ("feedback", models.CharField(blank=True, max_length=400)),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "entry",
                    models.CharField(
                        choices=[
                            ("open", "An open link"),
                            ("code", "A personal code for each worker"),
                            ("prolific", "Prolific"),
                            ("platform", "Another platform"),
                        ],
                        max_length=16,
                    ),
                ),
                ("issuer", models.CharField(blank=True, max_length=50)),
                ("key", models.CharField(max_length=64)),
                ("name", models.CharField(blank=True, max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("approved", models.BooleanField()),
                ("reward", models.DecimalField(decimal_places=2, max_digits=10)),
                ("bonus", models.DecimalField(decimal_places=2, max_digits=10)),
            ],
        ),
        migrations.CreateModel(
            name="Payout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("downloaded_at", models.DateTimeField(null=True)),
                ("paid_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("removed", models.BooleanField()),
                ("final", models.BooleanField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="slot",
            name="one_slot_a_worker_an_item",
        ),
        migrations.RemoveConstraint(
            model_name="slot",
            name="one_lease_a_worker",
        ),
        migrations.RemoveConstraint(
            model_name="slot",
            name="slot_state_fits",
        ),
        migrations.RemoveField(
            model_name="response",
            name="key",
        ),
        migrations.AddField(
            model_name="answer",
            name="accepted",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="batch",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="codes",
            field=models.JSONField(default=annotation.models.campaigns.new_completion_codes),
        ),
        migrations.AddField(
            model_name="campaign",
            name="consent",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="currency",
            field=models.CharField(choices=[("USD", "$"), ("GBP", "£"), ("EUR", "€")], default="USD", max_length=3),
        ),
        migrations.AddField(
            model_name="campaign",
            name="entry",
            field=models.CharField(
                choices=[
                    ("open", "An open link"),
                    ("code", "A personal code for each worker"),
                    ("prolific", "Prolific"),
                    ("platform", "Another platform"),
                ],
                default="open",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="gold_every",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="gold_threshold",
            field=models.PositiveSmallIntegerField(default=60),
        ),
        migrations.AddField(
            model_name="campaign",
            name="hourly_target",
            field=models.DecimalField(decimal_places=2, default=Decimal("15"), max_digits=6),
        ),
        migrations.AddField(
            model_name="campaign",
            name="id_parameter",
            field=models.SlugField(blank=True, db_index=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="needs_review",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="practice_threshold",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="campaign",
            name="rate",
            field=models.DecimalField(decimal_places=4, default=Decimal("0"), max_digits=8),
        ),
        migrations.AddField(
            model_name="campaign",
            name="return_link",
            field=models.CharField(blank=True, max_length=1000),
        ),
        migrations.AddField(
            model_name="campaign",
            name="reward",
            field=models.DecimalField(decimal_places=2, default=Decimal("0"), max_digits=8),
        ),
        migrations.AddField(
            model_name="campaign",
            name="robot",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="wanted",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="caption",
            name="accepted",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="question",
            name="accepted",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="rating",
            name="accepted",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="release",
            name="authors",
            field=models.ManyToManyField(related_name="releases", to="annotation.worker"),
        ),
        migrations.AddField(
            model_name="release",
            name="withdrawn_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="response",
            name="flags",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="response",
            name="passed",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="response",
            name="reason",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="response",
            name="review",
            field=models.CharField(blank=True, choices=[("due", "Due"), ("done", "Done")], max_length=4),
        ),
        migrations.AddField(
            model_name="worker",
            name="blocked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="erased",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="response",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="responses",
                to="annotation.campaign",
            ),
        ),
        migrations.AlterField(
            model_name="response",
            name="state",
            field=models.CharField(
                choices=[
                    ("accepted", "Accepted"),
                    ("pending", "Pending"),
                    ("rejected", "Rejected"),
                    ("surplus", "Surplus"),
                    ("gold", "Gold"),
                    ("practice", "Practice"),
                    ("skipped", "Skipped"),
                    ("reported", "Reported"),
                    ("erased", "Erased"),
                ],
                default="accepted",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="slot",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("open", "Open"),
                    ("leased", "Leased"),
                    ("filled", "Filled"),
                    ("closed", "Closed"),
                ],
                max_length=8,
            ),
        ),
        migrations.AddIndex(
            model_name="response",
            index=models.Index(fields=["campaign", "id"], name="responses_in_order"),
        ),
        migrations.AddIndex(
            model_name="response",
            index=models.Index(condition=models.Q(("review", "due")), fields=["campaign", "id"], name="review_queue"),
        ),
        migrations.AddIndex(
            model_name="response",
            index=models.Index(
                condition=models.Q(("state", "accepted"), _negated=True),
                fields=["campaign", "state", "id"],
                name="unusual_responses",
            ),
        ),
        migrations.AddIndex(
            model_name="slot",
            index=models.Index(
                condition=models.Q(("state", "leased")), fields=["campaign", "worker"], name="leased_slots"
            ),
        ),
        migrations.AddConstraint(
            model_name="slot",
            constraint=models.UniqueConstraint(
                models.F("campaign"),
                models.F("item"),
                models.F("worker"),
                condition=models.Q(("worker__isnull", False)),
                name="one_slot_a_worker_an_item",
            ),
        ),
        migrations.AddConstraint(
            model_name="slot",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("response", None), ("state__in", ["waiting", "open", "closed"]), ("worker", None)),
                    models.Q(
                        ("leased_until__isnull", False),
                        ("response", None),
                        ("state", "leased"),
                        ("worker__isnull", False),
                    ),
                    models.Q(("response__isnull", False), ("state", "filled"), ("worker__isnull", False)),
                    _connector="OR",
                ),
                name="slot_state_fits",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="annotation.campaign"
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="worker",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.worker"
            ),
        ),
        migrations.AddField(
            model_name="enrolment",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="enrolments",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="enrolment",
            name="worker",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="enrolments", to="annotation.worker"
            ),
        ),
        migrations.AddField(
            model_name="findings",
            name="campaign",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.campaign"
            ),
        ),
        migrations.AddField(
            model_name="gold",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="gold",
                to="annotation.campaign",
            ),
        ),
        migrations.AddField(
            model_name="gold",
            name="image",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.image"
            ),
        ),
        migrations.AddField(
            model_name="identity",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="identities",
                to="annotation.project",
            ),
        ),
        migrations.AddField(
            model_name="identity",
            name="worker",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="identity", to="annotation.worker"
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="enrolment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="payments", to="annotation.enrolment"
            ),
        ),
        migrations.AddField(
            model_name="payout",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="payouts", to="annotation.campaign"
            ),
        ),
        migrations.AddField(
            model_name="payout",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="payout",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="payments", to="annotation.payout"
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="image",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="ruling", to="annotation.image"
            ),
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("worker"), name="one_enrolment_a_campaign"
            ),
        ),
        migrations.AddConstraint(
            model_name="gold",
            constraint=models.UniqueConstraint(models.F("campaign"), models.F("item"), name="one_gold_an_item"),
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(
                models.F("project"), models.F("entry"), models.F("issuer"), models.F("key"), name="identities_differ"
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(
                models.F("enrolment"), condition=models.Q(("approved", True)), name="one_approval"
            ),
        ),
    ]
