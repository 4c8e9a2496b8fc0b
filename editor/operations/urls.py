from django.urls import path

from editor.operations import views
from editor.views import app

urlpatterns = [
    path("livez", views.liveness),
    path("healthz", views.health),
    path("readyz", views.health, {"needs_every_part": True}),
    path("metrics", views.metrics),
    path("operations", app),
]
