import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import webapp.classes.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0004_guarded_releases"),
        ("challenges", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("points", models.PositiveSmallIntegerField(default=10)),
                ("quota", models.PositiveIntegerField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("quality_points", models.PositiveSmallIntegerField(default=0)),
                ("target", models.FloatField(blank=True, null=True)),
                (
                    "campaign",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignment",
                        to="annotation.campaign",
                    ),
                ),
                (
                    "phase",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="challenges.phase",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="assignments", to="annotation.project"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Classroom",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(blank=True, max_length=16)),
                ("run_minutes", models.PositiveIntegerField(default=120)),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="classroom", to="annotation.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Student",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(default=webapp.classes.models.new_personal_code, max_length=16, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("email", models.CharField(blank=True, max_length=200)),
                ("login", models.CharField(blank=True, max_length=200)),
                ("canvas_id", models.CharField(blank=True, max_length=200)),
                ("sis_id", models.CharField(blank=True, max_length=200)),
                ("section", models.CharField(blank=True, max_length=200)),
                ("is_imported", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="students", to="annotation.project"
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
                (
                    "worker",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="student",
                        to="annotation.worker",
                    ),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("until", models.DateTimeField()),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="extensions", to="classes.assignment"
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="extensions", to="classes.student"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(models.F("project"), models.F("name"), name="assignment_names_differ"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("campaign", None), ("phase__isnull", False)),
                    models.Q(("campaign__isnull", False), ("due_at__isnull", False), ("phase", None), ("quota__gt", 0)),
                    _connector="OR",
                ),
                name="a_campaign_or_a_phase",
            ),
        ),
        migrations.AddConstraint(
            model_name="classroom",
            constraint=models.UniqueConstraint(
                models.F("code"), condition=models.Q(("code", ""), _negated=True), name="class_codes_differ"
            ),
        ),
        migrations.AddConstraint(
            model_name="student",
            constraint=models.UniqueConstraint(models.F("project"), models.F("user"), name="one_line_of_the_roster"),
        ),
        migrations.AddConstraint(
            model_name="extension",
            constraint=models.UniqueConstraint(
                models.F("assignment"), models.F("student"), name="one_extension_an_assignment"
            ),
        ),
    ]
