from django.urls import path

from webapp.campaigns import agreement, dashboard, launching, views

urlpatterns = [
    path("projects/<int:pk>/campaigns/", views.campaigns, name="campaigns"),
    path("datasets/<int:pk>/launch/", launching.choose_flow, name="campaign-flows"),
    path("datasets/<int:pk>/launch/<slug:flow_name>/", launching.launch, name="campaign-launch"),
    path("campaigns/<int:pk>/", dashboard.dashboard, name="campaign"),
    path("campaigns/<int:pk>/preview/", views.preview, name="campaign-preview"),
    path("campaigns/<int:pk>/edit/", views.edit, name="campaign-edit"),
    path("campaigns/<int:pk>/robot/", views.set_robot, name="campaign-robot"),
    path("campaigns/<int:pk>/pause/", views.set_paused, {"paused": True}, name="campaign-pause"),
    path("campaigns/<int:pk>/resume/", views.set_paused, {"paused": False}, name="campaign-resume"),
    path("campaigns/<int:pk>/refill/", views.refill, name="campaign-refill"),
    path("campaigns/<int:pk>/responses.csv", views.download, name="campaign-responses"),
    path("campaigns/<int:pk>/agreement/", agreement.ask, name="campaign-agreement"),
    path("agreements/<int:pk>/", agreement.show, name="agreement"),
]
