from django.urls import path

from webapp.jobs import views

urlpatterns = [
    path("projects/<int:pk>/jobs/", views.jobs, name="jobs"),
    path("jobs/<int:pk>/", views.detail, name="job"),
    path("jobs/<int:pk>/result/", views.detail, {"onward": True}, name="job-result"),
    path("jobs/<int:pk>/progress/", views.progress, name="job-progress"),
    path("jobs/<int:pk>/cancel/", views.cancel, name="job-cancel"),
]
