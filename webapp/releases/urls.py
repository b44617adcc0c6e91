from django.urls import path

from webapp.releases import views

urlpatterns = [
    path("projects/<int:pk>/releases/", views.releases, name="releases"),
    path("datasets/<int:pk>/release/", views.make, name="release-make"),
    path("releases/<int:pk>/", views.detail, name="release"),
    path("releases/<int:pk>/all.zip", views.download, {"images": True}, name="release-zip"),
    path("releases/<int:pk>/annotations.zip", views.download, {"images": False}, name="release-annotations"),
]
