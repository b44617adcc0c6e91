from django.urls import path

from annotation.workers import views

urlpatterns = [
    path("<slug:token>/", views.work, name="work"),
    path("<slug:token>/start/", views.start, name="work-start"),
    path("<slug:token>/photo/<ticket>/", views.photo, name="work-photo"),
]
