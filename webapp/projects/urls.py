from django.urls import path

from webapp.projects import views

urlpatterns = [
    path("", views.home, name="home"),
    path("projects/<int:pk>/", views.overview, name="project"),
]
