from django.urls import path

from editor import views

urlpatterns = [
    path("healthz", views.health),
    path("operations", views.app),
]
