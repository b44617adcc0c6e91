from django.urls import path

from webapp.lectures import phones, views

urlpatterns = [
    path("projects/<int:pk>/exercises/", views.exercises, name="exercises"),
    path("images/<int:pk>/exercise/", views.create, name="exercise-new"),
    path("exercises/<int:pk>/", views.detail, name="exercise"),
    path("exercises/<int:pk>/steer/", views.steer, name="exercise-steer"),
    path("exercises/<int:pk>/projector/", views.projector, name="exercise-projector"),
    path("live/<slug:code>/", phones.reply, name="live"),
    path("live/<slug:code>/photo/", phones.photo, name="live-photo"),
]
