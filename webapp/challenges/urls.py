from django.urls import path

from webapp.challenges import leaderboards, staff, views

urlpatterns = [
    path("projects/<int:pk>/challenges/", views.challenges, name="challenges"),
    path("projects/<int:pk>/challenges/new/", staff.create, name="challenge-new"),
    path("challenges/<int:pk>/", views.detail, name="challenge"),
    path("challenges/<int:pk>/team/", views.change_team, name="challenge-team"),
    path("challenges/<int:pk>/kit.zip", views.kit, {"images": False}, name="challenge-kit"),
    path("challenges/<int:pk>/kit-with-photos.zip", views.kit, {"images": True}, name="challenge-kit-photos"),
    path("challenges/<int:pk>/edit/", staff.edit, name="challenge-edit"),
    path("challenges/<int:pk>/phases/new/", staff.add_phase, name="phase-new"),
    path("phases/<int:pk>/", leaderboards.leaderboard, name="phase"),
    path("phases/<int:pk>/edit/", staff.edit_phase, name="phase-edit"),
    path("phases/<int:pk>/compare/", leaderboards.compare, name="phase-compare"),
    path("phases/<int:pk>/rate/", leaderboards.rate, name="phase-rate"),
    path("submissions/<int:pk>/", views.submission, name="submission"),
    path("submissions/<int:pk>/results.json", views.results, name="submission-results"),
    path("submissions/<int:pk>/manage/", staff.manage, name="submission-manage"),
    path("boards/<slug:token>/", leaderboards.public_board, name="public-board"),
]
