from django.urls import path

from webapp.classes import assignments, joining, views
from webapp.classes.forms import AnnotationForm, ChallengeForm

urlpatterns = [
    path("join/", joining.join, name="class-join"),
    path("projects/<int:pk>/class/", views.front, name="class"),
    path("projects/<int:pk>/class/settings/", views.configure, name="class-settings"),
    path("projects/<int:pk>/roster/", views.roster, name="roster"),
    path("projects/<int:pk>/gradebook/", views.gradebook, name="gradebook"),
    path(
        "projects/<int:pk>/assign/annotation/", assignments.create, {"kind": AnnotationForm}, name="assign-annotation"
    ),
    path("projects/<int:pk>/assign/challenge/", assignments.create, {"kind": ChallengeForm}, name="assign-challenge"),
    path("students/<int:pk>/", views.change_student, name="student"),
    path("assignments/<int:pk>/", assignments.edit, name="assignment"),
    path("assignments/<int:pk>/start/", assignments.start, name="assignment-start"),
]
