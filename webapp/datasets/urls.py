from django.urls import path

from webapp.datasets import imports, removal, views

urlpatterns = [
    path("projects/<int:pk>/datasets/", views.datasets, name="datasets"),
    path("projects/<int:pk>/import/", imports.import_page, name="import"),
    path("imports/<int:pk>/", imports.report, name="import-report"),
    path("imports/<int:pk>/undo/", removal.ask_to_undo, name="import-undo"),
    path("datasets/<int:pk>/delete/", removal.ask_to_delete, name="dataset-delete"),
    path("datasets/<int:pk>/", views.browse, name="dataset"),
    path("datasets/<int:pk>/sources/", imports.sources, name="dataset-sources"),
    path("images/<int:pk>/", views.image, name="image"),
    path("images/<int:pk>/<slug:size>.jpg", views.photo, name="photo"),
]
