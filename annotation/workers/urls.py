from django.urls import path

from annotation.workers import entry, views

urlpatterns = [
    path("<slug:token>/", views.work, name="work"),
    path("<slug:token>/start/", entry.start, name="work-start"),
    path("<slug:token>/ready/", views.ready),
    path("<slug:token>/ask/", views.ask),
    path("<slug:token>/pass/", views.pass_over),
    path("<slug:token>/fix/", views.fix),
    path("<slug:token>/resume/", views.resume),
    path("<slug:token>/finish/", views.finish),
    path("<slug:token>/photo/<key>/", views.photo),
]
