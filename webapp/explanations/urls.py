from django.urls import path

from webapp.explanations import views

urlpatterns = [
    path("projects/<int:pk>/explain/<slug:task>/", views.ask, name="explain"),
    path("entries/<int:pk>/explain/<int:item>/", views.ask_about_item, name="explain-item"),
    path("explanations/<int:pk>/", views.show, name="explanation"),
]
