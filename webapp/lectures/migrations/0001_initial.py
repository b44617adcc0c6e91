import django.db.models.deletion
from django.db import migrations, models

import annotation.models.campaigns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0004_guarded_releases"),
        ("jobs", "0001_initial"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Exercise",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("question", models.CharField(blank=True, max_length=200)),
                ("output", models.CharField(blank=True, max_length=500)),
                ("code", models.CharField(default=annotation.models.campaigns.new_code, max_length=16, unique=True)),
                (
                    "stage",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Collect again"),
                            (1, "Reveal the replies"),
                            (2, "Show the histogram"),
                            (3, "Show the model's"),
                            (4, "Work out its score"),
                        ],
                        default=0,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "image",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.image"
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="exercises", to="annotation.project"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="runs.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("text", models.CharField(max_length=300)),
                ("hidden", models.BooleanField(default=False)),
                (
                    "exercise",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replies",
                        to="lectures.exercise",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(models.F("exercise"), models.F("key"), name="one_reply_a_phone")
                ],
            },
        ),
    ]
