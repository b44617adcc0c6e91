import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import annotation.models.campaigns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0004_guarded_releases"),
        ("jobs", "0001_initial"),
        ("runs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Challenge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("task_name", models.CharField(max_length=32)),
                ("name", models.CharField(max_length=100)),
                ("description", models.TextField(blank=True)),
                ("public_share", models.PositiveSmallIntegerField(default=50)),
                ("team_size", models.PositiveSmallIntegerField(default=1)),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("private", "Private: entrants see only their own row"),
                            ("class", "The class: everyone in the project, with aliases"),
                            ("public", "Public: anyone with the link, with teams' names"),
                        ],
                        default="class",
                        max_length=8,
                    ),
                ),
                ("salt", models.CharField(default=annotation.models.campaigns.new_token, max_length=32)),
                ("token", models.CharField(default=annotation.models.campaigns.new_token, max_length=32, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="challenges", to="annotation.release"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Phase",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("opens_at", models.DateTimeField()),
                ("closes_at", models.DateTimeField()),
                ("daily_limit", models.PositiveIntegerField(blank=True, null=True)),
                ("total_limit", models.PositiveIntegerField(blank=True, null=True)),
                ("is_final", models.BooleanField(default=True)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="phases", to="challenges.challenge"
                    ),
                ),
            ],
            options={
                "ordering": ["opens_at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("entry", "Entry"), ("baseline", "Baseline"), ("people", "People")], max_length=8
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("results_sha256", models.CharField(blank=True, max_length=64)),
                ("is_chosen", models.BooleanField(default=False)),
                ("arrived_at", models.DateTimeField()),
                ("scored_at", models.DateTimeField(null=True)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="challenges.challenge",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "phase",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="challenges.phase",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="runs.run"
                    ),
                ),
                (
                    "system",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.system",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("part", models.CharField(max_length=8)),
                ("metric", models.CharField(max_length=32)),
                ("value", models.FloatField()),
                ("low", models.FloatField()),
                ("high", models.FloatField()),
                ("signature", models.TextField()),
                ("draws", models.BinaryField()),
                ("items", models.BinaryField()),
                (
                    "submission",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="challenges.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=50)),
                ("alias", models.CharField(max_length=50)),
                ("code", models.CharField(default=annotation.models.campaigns.new_code, max_length=16)),
                (
                    "challenge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="teams", to="challenges.challenge"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="submission",
            name="team",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="submissions", to="challenges.team"
            ),
        ),
        migrations.CreateModel(
            name="Teammate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "challenge",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="challenges.challenge",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="challenges.team"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="phase",
            constraint=models.CheckConstraint(
                condition=models.Q(("opens_at__lt", models.F("closes_at"))), name="opens_before_it_closes"
            ),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(
                models.F("submission"), models.F("part"), models.F("metric"), name="one_score_a_metric"
            ),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(models.F("challenge"), models.F("alias"), name="aliases_differ"),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(models.F("challenge"), models.F("name"), name="team_names_differ"),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                models.F("phase"), models.F("team"), condition=models.Q(("is_chosen", True)), name="one_final_entry"
            ),
        ),
        migrations.AddConstraint(
            model_name="teammate",
            constraint=models.UniqueConstraint(models.F("challenge"), models.F("user"), name="one_team_a_challenge"),
        ),
    ]
